import { count, plainText } from "../../base/plain-text.js";
import type { TerminalOptions } from "../../render/terminal/paint.js";
import { renderTable } from "../../render/terminal/table.js";
import { wrap } from "../../render/terminal/wrap.js";
import { CAUSES, wordsOf } from "../../schema/vocabulary.js";
import { UNKNOWN } from "../../tools/aider/logs/logged-reply.js";
import { LOSSES } from "../losses.js";
import type { Audit, Place } from "./audit.js";
import type { GroupRemedy } from "./remedies.js";
import type { Spending, Tally } from "./tally.js";

type Table = Parameters<typeof renderTable>[0];

/** Each list of places shows this many. The JSON has more. */
const MOST_SHOWN = 10;

export function auditText(audit: Audit, options: TerminalOptions): string {
  const paragraph = (text: string): string => wrap(text, options.width ?? 80).join("\n");
  const gaps = listOf(
    "Part of the history could not be read, so the counts may be too low:",
    audit.gaps.map((gap) => `${placeOf(gap)}: ${gap.reason}.`),
  );
  if (audit.replies === 0) return ["The history holds no reply from a model.", ...gaps].join("\n\n");
  const tables = [groupTable(audit), lossTable(audit), causeTable(audit)].filter(({ rows }) => rows.length > 0);
  return [
    paragraph(headline(audit)),
    ...gaps,
    ...tables.map((table) => renderTable(table, options)),
    ...listOf("Aider reported no failure for these blocks:", silentFailures(audit)),
    ...listOf("These requests were left half applied:", audit.halfApplied.map(placeOf)),
    ...listOf(
      "Aider made these files from a line that names no file. They may still be there:",
      audit.junkFiles.map((file) => `${placeOf(file)}: ${file.path}`),
    ),
    ...remedyLists(audit.remedies),
    ...notes(audit).map(paragraph),
  ].join("\n\n");
}

function headline(audit: Audit): string {
  const { histories, replies, blocks, failedBlocks, droppedBlocks, halfAppliedRequests } = audit;
  const counts = [count(replies, "reply", "replies"), count(blocks, "block")];
  if (failedBlocks > 0 || droppedBlocks === 0) counts.push(`${failedBlocks} failed${share(failedBlocks, blocks)}`);
  if (droppedBlocks > 0) {
    counts.push(
      `${droppedBlocks}${failedBlocks > 0 ? " more" : ""} lost with their reply${share(droppedBlocks, blocks)}`,
    );
  }
  const sentences = [`${histories > 1 ? `${histories} histories: ` : ""}${counts.join(", ")}.`];
  if (halfAppliedRequests > 0) sentences.push(`${count(halfAppliedRequests, "request")} ended half applied.`);
  if (audit.junkFiles.length > 0) sentences.push(`Aider made ${count(audit.junkFiles.length, "junk file")}.`);
  if (audit.retries.replies > 0) sentences.push(retrySentence(audit));
  if (audit.repairedReplies > 0)
    sentences.push(`patchbench repaired ${count(audit.repairedReplies, "reply", "replies")}.`);
  return sentences.join(" ");
}

function retrySentence({ retries, total }: Tally): string {
  const spent: string[] = [];
  if (retries.sent !== null) spent.push(`${integer(tokensOf(retries))} of ${integer(tokensOf(total))} tokens`);
  if (retries.cost !== null) spent.push(`${dollars(retries.cost)} of ${dollars(total.cost)}`);
  const price = spent.length > 0 ? `, which used ${spent.join(" and ")}` : "";
  return `Lost edits led to ${count(retries.replies, "retry", "retries")}${price}.`;
}

function groupTable({ groups }: Audit): Table {
  const models = [...new Set(groups.map(({ model }) => model))];
  const row = ({ format, replies, blocks, failedBlocks, retries }: Audit["groups"][number]): string[] => [
    format,
    integer(replies),
    integer(blocks),
    integer(failedBlocks),
    integer(retries.replies),
    integer(tokensOf(retries)),
    dollars(retries.cost),
  ];
  return {
    header: ["Format", "Replies", "Blocks", "Failed", "Retries", "Retry tokens", "Retry cost"],
    align: "lrrrrrr",
    rows: models.flatMap((model) => [nameOf(model), ...groups.filter((group) => group.model === model).map(row)]),
  };
}

function lossTable({ lostReplies }: Audit): Table {
  const losses = wordsOf(LOSSES).filter((loss) => lostReplies[loss] > 0);
  return {
    header: ["Lost replies", "Why"],
    align: "rl",
    rows: losses.map((loss) => [integer(lostReplies[loss]), LOSSES[loss]]),
  };
}

function causeTable({ groups }: Audit): Table {
  return {
    header: ["Cause", "Blocks", "Tentative", "Meaning"],
    align: "lrrl",
    rows: groups
      .filter(({ failedBlocks }) => failedBlocks > 0)
      .flatMap((group) => [`${nameOf(group.model)}, ${group.format}`, ...causeRows(group)]),
  };
}

function causeRows({ causes, unknownCauses }: Tally): string[][] {
  const rows = wordsOf(CAUSES)
    .flatMap((cause) => (causes[cause] ? { cause, ...causes[cause] } : []))
    .sort((a, b) => b.blocks - a.blocks)
    .map(({ cause, blocks, tentative }) => [cause, integer(blocks), integer(tentative), CAUSES[cause]]);
  if (unknownCauses > 0) rows.push([UNKNOWN, integer(unknownCauses), "", "The log does not show the file."]);
  return rows;
}

function silentFailures({ latest }: Audit): string[] {
  return latest.flatMap((reply) =>
    reply.blocks
      .filter(({ silent }) => silent)
      .map(({ path, causes, matchLines }) => {
        const fault = matchLines
          ? `matches at lines ${matchLines.join(", ")}, and Aider took the first`
          : `was not written as meant${causes.length > 0 ? ` (${causes.join(", ")})` : ""}`;
        return `${placeOf(reply)}: a block for ${path || "no named file"} ${fault}.`;
      }),
  );
}

/** One list for each model and format. Causes with the same remedy share a line. */
function remedyLists(remedies: readonly GroupRemedy[]): string[] {
  const lists = new Map<string, Map<string, string[]>>();
  for (const { model, format, cause, advice, command } of remedies) {
    const heading = `What to try for ${model === UNKNOWN ? "this model" : model}, ${format}:`;
    const remedy = `${advice}\n    To test it: ${command}`;
    const list = lists.get(heading) ?? new Map<string, string[]>();
    list.set(remedy, [...(list.get(remedy) ?? []), cause]);
    lists.set(heading, list);
  }
  return [...lists].flatMap(([heading, list]) =>
    listOf(
      heading,
      [...list].map(([remedy, causes]) => `${causes.join(", ")}: ${remedy}`),
    ),
  );
}

function notes({ causes, unknownCauses, inferredBlocks, uncheckedReplies, latest }: Audit): string[] {
  const notes: string[] = [];
  if (unknownCauses > 0 || Object.values(causes).some(({ tentative }) => tentative > 0)) {
    notes.push(
      "A tentative cause rests on Aider's excerpt of the file, on a commit that you may have edited since, or on a block " +
        "that may have landed in the right place. For certain ones, give --repo, and run Aider with --llm-history-file .aider.llm.history.",
    );
  }
  if (inferredBlocks > 0) {
    notes.push(
      `An LLM log lacks the last report of each turn, so the failure of ${count(inferredBlocks, "block")} is told from the files in it.`,
    );
  }
  if (uncheckedReplies > 0) {
    notes.push(
      `No commit was found to check ${count(uncheckedReplies, "applied reply", "applied replies")} against, so a block that Aider wrote to the wrong place is not counted there.`,
    );
  }
  const next =
    latest.length > 0
      ? " patchbench explain --last shows the latest lost edit, and patchbench fix applies one that stayed lost."
      : "";
  notes.push(`No tests were run, so none of this says whether the code was right.${next}`);
  return notes;
}

/** A heading with its last few items under it, or nothing where there are none. */
function listOf(heading: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const shown = items.slice(-MOST_SHOWN);
  if (items.length > MOST_SHOWN) shown.push(`and ${items.length - MOST_SHOWN} earlier, which --format json lists`);
  return [plainText([heading, ...shown.map((item) => `  ${item}`)].join("\n"))];
}

function placeOf({ history, line }: Place): string {
  return `${history}:${line}`;
}

function nameOf(model: string): string {
  return model === UNKNOWN ? "A model that the log does not name" : model;
}

function tokensOf({ sent, received }: Spending): number | null {
  return sent === null ? null : sent + (received ?? 0);
}

function share(part: number, all: number): string {
  return part > 0 ? ` (${((100 * part) / all).toFixed(1)}%)` : "";
}

function integer(amount: number | null): string {
  return amount === null ? "-" : amount.toLocaleString("en-US");
}

function dollars(amount: number | null): string {
  if (amount === null) return "-";
  return `$${amount > 0 && amount < 0.01 ? amount.toPrecision(2) : amount.toFixed(2)}`;
}
