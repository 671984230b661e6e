import { count, shorten } from "../../base/plain-text.js";
import { isBaseline } from "../../schema/job.js";
import { type Check, passes } from "../../schema/outcome.js";
import { aside, type Part, verdictTone } from "../parts.js";
import type { BlockDetail, RoundDetail, TrialDetail } from "./detail.js";
import { roundFacts, roundTitle, trialFacts } from "./facts.js";

const MOST_CHARACTERS = 6000;
const MOST_CHECKS = 10;
const MOST_COMPLAINT_LINES = 6;
/** Blocks or checks that are shown at the top, as what decided the verdict. */
const MOST_DECIDING = 2;

/** What decided a trial, then the trial round by round. `full` adds requests and test output, and shortens nothing. */
export function trialOutline(trial: TrialDetail, full: boolean): Part[] {
  const listing = listingMaker(full);
  const rescuedIsShown = trial.rounds.some(({ meant }) => meant === trial.rescued);
  const facts = trialFacts(trial).map(([label, value]) => [{ text: label, tone: "quiet" as const }, value]);
  return [
    { kind: "heading", text: trial.id },
    { kind: "text", text: trial.summary, tone: verdictTone(trial.verdict) },
    ...deciding(trial, listing),
    ...(trial.scripted ? [{ kind: "note", text: "The model is scripted." } as const] : []),
    { kind: "table", header: ["", ""], rows: facts },
    ...trial.rounds.flatMap((round, index) => roundOutline(trial, round, index, full)),
    { kind: "heading", text: "Result" },
    { kind: "text", text: `${trial.verdict}: ${trial.reason}`, tone: verdictTone(trial.verdict) },
    ...listing("The extracted code that passes", rescuedIsShown ? undefined : trial.rescued, "diff"),
    ...listing("Failed checks", checksText(trial.failed, full ? Infinity : MOST_CHECKS)),
    ...Object.entries(trial.lists).flatMap(([name, items]) => listing(name, items.join("\n"))),
    ...listing("Test output", full ? trial.testOutput : undefined),
    ...listing("To replay it", trial.replay),
  ];
}

/** A caption and its code, or nothing where there is no text. */
type Listing = (caption: string, text: string | null | undefined, language?: "diff") => Part[];

function listingMaker(full: boolean): Listing {
  return (caption, text, language) => {
    if (!text?.trim()) return [];
    return [aside(`${caption}:`), { kind: "code", text: full ? text : shorten(text, MOST_CHARACTERS), language }];
  };
}

function deciding({ decidingRound, rounds, category, failed }: TrialDetail, listing: Listing): Part[] {
  const round = decidingRound === undefined ? undefined : rounds[decidingRound - 1];
  const blocks = round?.atFault.slice(0, MOST_DECIDING).flatMap((place) => round.blocks[place] ?? []) ?? [];
  const checks = category === "wrong" ? failed.slice(0, MOST_DECIDING) : [];
  return [
    ...listing("Where it was lost", blocks.map(blockText).join("\n")),
    ...listing("Where it fails", checksText(checks, MOST_DECIDING)),
  ];
}

function roundOutline(trial: TrialDetail, round: RoundDetail, index: number, full: boolean): Part[] {
  const listing = listingMaker(full);
  const asMeant = round.effect === "exact" || round.meant === round.written;
  return [
    { kind: "heading", text: roundTitle(trial, round, index) },
    aside(roundFacts(round)),
    ...(full ? round.messages.flatMap(({ role, content }) => listing(`Request, ${role}`, content)) : []),
    ...listing("Reasoning", full ? round.reasoning : undefined),
    ...listing("Reply", round.reply),
    ...listing("Blocks", round.blocks.map(blockText).join("\n")),
    ...listing("Aider said", full ? round.aiderOutput : complaint(round)),
    ...listing(isBaseline(trial) ? "Put in place" : "Aider wrote", round.written, "diff"),
    ...listing("Written, and not meant", round.damage.join("\n")),
    ...listing("The reply meant", asMeant ? undefined : round.meant, "diff"),
    ...extractedChecks(round),
  ];
}

function blockText({ diagnosis, fate, match }: BlockDetail): string {
  const goesWithoutSaying = fate.state === "applied" && match !== "none";
  return goesWithoutSaying ? diagnosis : `${diagnosis}\n  ${fate.sentence}`;
}

function checksText(failed: readonly Check[], most: number): string {
  const lines = failed
    .slice(0, most)
    .map(({ name, message }) => (message ? `${name}\n${message.trimEnd().replace(/^/gm, "    ")}` : name));
  if (failed.length > most) lines.push(`and ${failed.length - most} more; --full lists them`);
  return lines.join("\n");
}

/** The start of what Aider said of a failure. The rest repeats the blocks. */
function complaint({ aiderOutput = "", reportedFailure, dropReason }: RoundDetail): string | undefined {
  if (!reportedFailure && !dropReason) return undefined;
  const lines = aiderOutput.trim().split("\n");
  const shown = lines.slice(0, MOST_COMPLAINT_LINES);
  if (lines.length > shown.length)
    shown.push(`[${count(lines.length - shown.length, "more line")}; --full shows them]`);
  return shown.join("\n");
}

function extractedChecks({ extractedChecks: checks, effect, lostEdit }: RoundDetail): Part[] {
  if (!checks || effect === "exact" || effect === "lenient") return [];
  const text = `The extracted code passes ${checks.passed} of ${checks.total} checks`;
  if (!lostEdit || !passes(checks)) return [{ kind: "text", text: `${text}.` }];
  return [{ kind: "text", text: `${text}: the code was right, the edit was lost.`, tone: "lost" }];
}
