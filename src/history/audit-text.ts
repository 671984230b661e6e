import { count } from "../base/plain-text.js";
import type { TerminalOptions } from "../render/terminal/paint.js";
import { renderTable } from "../render/terminal/table.js";
import { wrap } from "../render/terminal/wrap.js";
import { CAUSES, wordsOf } from "../schema/vocabulary.js";
import { UNKNOWN } from "../tools/aider/logs/exchange.js";
import type { Audit } from "./audit.js";
import { LOSSES } from "./reply-edits.js";
import type { Spending, Tally } from "./tally.js";

const MEANINGS = { ...CAUSES, ambiguous: "The hunk fits the file in several places." };

export function auditText(audit: Audit, options: TerminalOptions): string {
  const paragraph = (text: string): string => wrap(text, options.width ?? 80).join("\n");
  if (audit.replies === 0) return "The history holds no reply from a model.";
  const lost = wordsOf(LOSSES).filter((loss) => audit.lostReplies[loss] > 0);
  const parts = [
    paragraph(headline(audit)),
    renderTable(groupTable(audit), options),
    lost.length > 0 &&
      renderTable(
        {
          header: ["Lost replies", "Why"],
          align: "rl",
          rows: lost.map((loss) => [whole(audit.lostReplies[loss]), LOSSES[loss]]),
        },
        options,
      ),
    audit.failedBlocks > 0 && renderTable(causeTable(audit), options),
    ...notes(audit).map(paragraph),
  ];
  return parts.filter(Boolean).join("\n\n");
}

function headline({ replies, blocks, failedBlocks, retries, total }: Audit): string {
  const counts = `${count(replies, "reply", "replies")}, ${count(blocks, "block")}, ${failedBlocks} failed${share(failedBlocks, blocks)}.`;
  if (retries.replies === 0) return counts;
  const spent = [
    ...(tokensOf(retries) === null ? [] : [`${whole(tokensOf(retries))} of ${whole(tokensOf(total))} tokens`]),
    ...(retries.cost === null ? [] : [`${dollars(retries.cost)} of ${dollars(total.cost)}`]),
  ];
  const price = spent.length > 0 ? `, which used ${spent.join(" and ")}` : "";
  return `${counts} Lost edits led to ${count(retries.replies, "retry", "retries")}${price}.`;
}

function groupTable({ groups }: Audit) {
  const models = [...new Set(groups.map(({ model }) => model))];
  const row = ({ format, replies, blocks, failedBlocks, retries }: Audit["groups"][number]): string[] => [
    format,
    whole(replies),
    whole(blocks),
    whole(failedBlocks),
    whole(retries.replies),
    whole(tokensOf(retries)),
    dollars(retries.cost),
  ];
  return {
    header: ["Format", "Replies", "Blocks", "Failed", "Retries", "Retry tokens", "Retry cost"],
    align: "lrrrrrr",
    rows: models.flatMap((model) => [nameOf(model), ...groups.filter((group) => group.model === model).map(row)]),
  };
}

function causeTable({ groups }: Audit) {
  return {
    header: ["Cause", "Blocks", "Tentative", "Meaning"],
    align: "lrrl",
    rows: groups
      .filter(({ failedBlocks }) => failedBlocks > 0)
      .flatMap((group) => [`${nameOf(group.model)}, ${group.format}`, ...causeRows(group)]),
  };
}

function causeRows({ causes, unknownCauses }: Tally): string[][] {
  const rows = wordsOf(MEANINGS)
    .flatMap((cause) => (causes[cause] ? { cause, ...causes[cause] } : []))
    .sort((a, b) => b.blocks - a.blocks)
    .map(({ cause, blocks, tentative }) => [cause, whole(blocks), whole(tentative), MEANINGS[cause]]);
  return unknownCauses > 0 ? [...rows, [UNKNOWN, whole(unknownCauses), "", "The log does not show the file."]] : rows;
}

function nameOf(model: string): string {
  return model === UNKNOWN ? "A model that the log does not name" : model;
}

function notes({ causes, unknownCauses, inferredBlocks, latest }: Audit): string[] {
  const isUnsure = unknownCauses > 0 || Object.values(causes).some(({ tentative }) => tentative > 0);
  return [
    isUnsure &&
      "A tentative cause rests on Aider's excerpt of the file, or on a commit that you may have edited since. " +
        "For certain ones, give --repo, and run Aider with --llm-history-file .aider.llm.history.",
    inferredBlocks > 0 &&
      `An LLM log lacks the last report of each turn, so the failure of ${count(inferredBlocks, "block")} is told from the files in it.`,
    `No tests were run, so none of this says whether the code was right.${latest.length > 0 ? " For the latest lost edit, run: patchbench explain --last" : ""}`,
  ].filter((note) => note !== false);
}

function tokensOf({ sent, received }: Spending): number | null {
  return sent === null ? null : sent + (received ?? 0);
}

function share(part: number, all: number): string {
  return part > 0 ? ` (${((100 * part) / all).toFixed(1)}%)` : "";
}

function whole(amount: number | null): string {
  return amount === null ? "-" : amount.toLocaleString("en-US");
}

function dollars(amount: number | null): string {
  return amount === null ? "-" : `$${amount > 0 && amount < 0.01 ? amount.toPrecision(2) : amount.toFixed(2)}`;
}
