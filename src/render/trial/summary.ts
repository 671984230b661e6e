import { distinct, lookUp } from "../../analysis/grouping.js";
import { blocksAtFault, causesOfLoss } from "../../analysis/loss.js";
import { wonBack } from "../../analysis/losses.js";
import type { TrialRow } from "../../analysis/rows.js";
import { count } from "../../base/plain-text.js";
import type { ScoredRound, Scoring } from "../../schema/scoring.js";
import { ROUND_CAUSES } from "../../schema/vocabulary.js";

/** The sentence with which a trial opens: how it ended, and the cause. */
export function summaryOf(row: TrialRow, scoring: Scoring): string {
  const number = decidingRound(row, scoring);
  const round = number === undefined ? undefined : scoring.rounds[number - 1];
  if (!round) return withoutLoss(row, scoring);
  const lost = `lost in round ${number}${faultOf(round)}${causeOf(round)}.`;
  if (row.category === "lost") return `The code was right, and was ${lost}`;
  if (wonBack(row)) return `It passed on a retry, but its right code was first ${lost}`;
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

function faultOf({ blame }: ScoredRound): string {
  if (!blame) return "";
  return blame === "aider" ? " by Aider's fault" : " by the model's fault";
}

const MOST_CAUSES = 3;

/** As in `: in src/tax.py, the file starts with a byte-order mark (unicode)`. */
function causeOf(round: ScoredRound): string {
  const causes = distinct(causesOfLoss(round)).slice(0, MOST_CAUSES);
  if (causes.length === 0) return round.damage[0] ? `: ${round.damage[0].replace(/\.$/, "")}` : "";
  const atFault = blocksAtFault(round).flatMap((index) => round.blocks[index] ?? []);
  const blocks = causes.map((cause) => atFault.find((block) => block.causes.some((own) => own === cause)));
  const clauses = causes.map((cause, index) => {
    const block = blocks[index];
    const where = block?.path && block.path !== blocks[index - 1]?.path ? `in ${block.path}, ` : "";
    const note = block?.evidence.find((evidence) => evidence.cause === cause)?.note;
    return `${where}${asClause(note || lookUp(ROUND_CAUSES, cause) || "")} (${cause})`;
  });
  return `: ${clauses.join("; ")}`;
}

/** A first word keeps its capital if it is a name, such as Aider, SEARCH or README.md. */
function asClause(sentence: string): string {
  return sentence.replace(/\.$/, "").replace(/^(?!Aider)[A-Z][a-z]*(?= )/, (word) => word.toLowerCase());
}
