import { distinct, lookUp } from "../../analysis/grouping.js";
import { blocksAtFault, causesOfLoss } from "../../analysis/loss.js";
import { wonBack } from "../../analysis/losses.js";
import type { TrialRow } from "../../analysis/rows.js";
import { count } from "../../base/plain-text.js";
import type { Evidence } from "../../schema/block.js";
import type { ScoredRound, Scoring } from "../../schema/scoring.js";
import { ROUND_CAUSES } from "../../schema/vocabulary.js";

/** The sentence with which a trial opens: how it ended, and the cause. */
export function summaryOf(row: TrialRow, scoring: Scoring): string {
  const number = decidingRound(row, scoring);
  const round = number === undefined ? undefined : scoring.rounds[number - 1];
  if (!round) return withoutLoss(row, scoring);
  const lost = `lost in round ${number}${faultAndCauses(round)}.`;
  if (row.category === "lost") return `The code was right, and was ${lost}`;
  if (wonBack(row)) return `It passed on a retry, but its right code was first ${lost}`;
  if (row.category === "passed" && row.firstVerdict !== "pass")
    return `It passed on a retry, after an edit was ${lost}`;
  if (row.category === "passed") return `It passed, although an edit was ${lost}`;
  if (row.category === "wrong") return `The code is wrong even as it was meant, and an edit was ${lost}`;
  if (row.category === "undetermined") return `Whether the code was right cannot be told, and an edit was ${lost}`;
  return `There is no code to test, since the edit was ${lost}`;
}

/** The round whose lost edit bears on the verdict, counted from 1. Later losses tend to follow from the first. */
export function decidingRound({ loss, verdict, category }: TrialRow, { rounds }: Scoring): number | undefined {
  if (!loss || verdict === "logic" || verdict === "error" || verdict === "truncated") return undefined;
  const firstWhere = (holds: (round: ScoredRound) => boolean): number | undefined =>
    loss.rounds.find((number) => {
      const round = rounds[number - 1];
      return round !== undefined && holds(round);
    });
  if (category === "not-in-file") return firstWhere((round) => causesOfLoss(round).includes("not-in-file"));
  if (category === "undetermined") return firstWhere((round) => round.extracted === null) ?? loss.rounds[0];
  return loss.rounds[0];
}

function withoutLoss({ verdict, firstVerdict, checks, reason, loss, error }: TrialRow, { outcome }: Scoring): string {
  if (verdict === "pass") {
    const passes = `the final files pass all ${count(checks.total, "check")}.`;
    return firstVerdict === "pass" ? `The first reply was enough: ${passes}` : `It passed on a retry: ${passes}`;
  }
  if (verdict === "logic") {
    const landed = loss ? "the edits landed in the end" : "the edits landed as meant";
    const [first] = outcome.failed;
    const failing = `${checks.total - checks.passed} of ${count(checks.total, "check")}`;
    return `The code is wrong: ${landed}, and it fails ${failing}${first ? `, starting with "${first.name}"` : ""}.`;
  }
  if (verdict === "error") return `The trial has no result: ${(error?.message ?? reason).split("\n", 1)[0]}`;
  return reason;
}

/** A cause, and the block and evidence that show it. A cause of the reply as a whole has neither. */
interface ShownCause {
  cause: string;
  path?: string | null;
  evidence?: Evidence;
}

const MOST_CAUSES = 3;

/** As in ` by Aider's fault: in src/tax.py, the file starts with a byte-order mark (unicode)`. */
function faultAndCauses(round: ScoredRound): string {
  const causes = shownCauses(round);
  if (round.blame === "aider") return ` by Aider's fault${clauses(causes)}`;
  if (round.blame === undefined) return clauses(causes);
  // A round is the model's fault if any part of it is. What Aider got wrong besides must not read as the model's.
  const aiders = causes.filter(({ evidence }) => evidence?.blame === "aider");
  const models = causes.filter((cause) => !aiders.includes(cause));
  if (aiders.length === 0) return ` by the model's fault${clauses(models)}`;
  return `, where the model was at fault${clauses(models)}; and so was Aider${clauses(aiders)}`;
}

function shownCauses(round: ScoredRound): ShownCause[] {
  const blocks = blocksAtFault(round).flatMap((index) => round.blocks[index] ?? []);
  return distinct(causesOfLoss(round)).map((cause) => {
    const block = blocks.find(({ causes }) => causes.some((own) => own === cause));
    return { cause, path: block?.path, evidence: block?.evidence.find((evidence) => evidence.cause === cause) };
  });
}

function clauses(causes: readonly ShownCause[]): string {
  const texts = causes.slice(0, MOST_CAUSES).map(({ cause, path, evidence }, index) => {
    const where = path && path !== causes[index - 1]?.path ? `in ${path}, ` : "";
    return `${where}${asClause(evidence?.note || lookUp(ROUND_CAUSES, cause) || "")} (${cause})`;
  });
  return texts.length > 0 ? `: ${texts.join("; ")}` : "";
}

/** A first word keeps its capital if it is a name, such as Aider, SEARCH or README.md. */
function asClause(sentence: string): string {
  return sentence.replace(/\.$/, "").replace(/^(?!Aider)[A-Z][a-z]*(?= )/, (word) => word.toLowerCase());
}
