import { count } from "../base/plain-text.js";
import { aside, type Cell, type Part, verdictTone } from "../render/parts.js";
import type { Verdict } from "../schema/vocabulary.js";
import type { ReplayComparison } from "./compare.js";
import type { Replay } from "./replay.js";

const ORDER =
  "It depends on Aider's order of files, which only bubblewrap's fixed path makes repeatable: a block fits two files other than its own.";

/** A before-and-after table and the details of each trial that differs, then the count. */
export function replayOutline({ trials, whatIf, aider, recordedAider }: Replay): Part[] {
  const differing = trials.filter(({ reproduced }) => !reproduced);
  const shown = trials.length === 1 ? trials : differing;
  const header = ["trial", "before", "after", "rounds before", "rounds after"];
  const same = `${trials.length - differing.length} of ${count(trials.length, "trial")}`;
  const summary = whatIf
    ? `${same} came out as recorded, and ${count(differing.filter((each) => each.verdict !== each.recordedVerdict).length, "verdict")} changed.`
    : `${same} reproduced: the same bytes after every round, and the same verdict.`;
  return [
    ...(aider === recordedAider ? [] : [aside(`Recorded with Aider ${recordedAider}, replayed with Aider ${aider}.`)]),
    ...(shown.length > 0 ? [{ kind: "table" as const, header, rows: shown.map(rowOf) }] : []),
    ...trials.flatMap(detailsOf),
    { kind: "text", text: summary, tone: whatIf ? "strong" : differing.length > 0 ? "bad" : "good" },
  ];
}

function verdictCell(verdict: Verdict): Cell {
  return { text: verdict, tone: verdictTone(verdict) };
}

function rowOf({ id, recordedVerdict, verdict, recordedEffects, rounds, missingReplies }: ReplayComparison): Cell[] {
  const after = [...rounds.map(({ effect }) => effect ?? "raw"), ...(missingReplies.length > 0 ? ["no reply"] : [])];
  const before = recordedEffects.map((effect) => effect ?? "raw");
  return [id, verdictCell(recordedVerdict), verdictCell(verdict), before.join(", "), after.join(", ")];
}

function detailsOf({ id, differences, orderDependent }: ReplayComparison): Part[] {
  const sentences = [...differences, ...(orderDependent ? [ORDER] : [])];
  if (sentences.length === 0) return [];
  return [
    { kind: "heading", text: id },
    { kind: "text", text: sentences.join(" ") },
  ];
}
