import { count } from "../base/plain-text.js";
import { isBaseline } from "../schema/job.js";
import type { Trial } from "../schema/scoring.js";
import { applyChanges, changesBetween, type Tree } from "../schema/tree.js";
import type { Effect, Verdict } from "../schema/vocabulary.js";
import type { Place, RecordedReplies } from "./replies.js";

/** A replayed trial beside its recording. Rounds have their recorded numbers. */
export interface ReplayComparison {
  id: string;
  /** The same bytes after every round, the same replies used, and the same verdict. */
  reproduced: boolean;
  verdict: Verdict;
  reason: string;
  recordedVerdict: Verdict;
  recordedEffects: (Effect | null)[];
  rounds: ComparedRound[];
  /** The rounds whose replies were not asked for. */
  unusedReplies: number[];
  /** Requests that the recording has no reply to. The verdict is that of the files without those replies. */
  missingReplies: Place[];
  /** One side ran without the sandbox's fixed path, and Aider's order of files decides where a block lands. */
  orderDependent: boolean;
  /** What differs, a sentence each. */
  differences: string[];
}

interface ComparedRound {
  round: number;
  effect: Effect | null;
  /** The files whose bytes after the round are not the recorded ones. */
  differing: string[];
}

export function compareTrials(
  recorded: Trial,
  replayed: Trial,
  { served, missing }: RecordedReplies,
  start: Tree,
  orderDependent: boolean,
): ReplayComparison {
  const rounds = replayed.scoring.rounds.map(({ effect }, at): ComparedRound => {
    const index = served[at] ?? at;
    // With the same reply, the baseline's files differ only where patchbench now reads it better. The verdict tells.
    const isSameReply = replayed.recording.rounds[at]?.reply === recorded.recording.rounds[index]?.reply;
    const differing =
      isBaseline(recorded.recording.job.arm) && isSameReply
        ? []
        : differingFiles(filesAfter(recorded, index, start), filesAfter(replayed, at, start));
    return { round: index + 1, effect, differing };
  });
  const unused = recorded.recording.rounds.flatMap((_, index) => (served.includes(index) ? [] : index + 1));
  const was = recorded.scoring;
  const now = replayed.scoring;
  const differences = [...byteDifferences(rounds), ...replyDifferences(recorded, unused, missing)];
  if (now.verdict !== was.verdict) {
    const cause =
      differences.length > 0 || [was.verdict, now.verdict].includes("error")
        ? now.reason
        : "The files are the same, so the scorer has changed or the tests are flaky. `patchbench rescore` judges the run again.";
    differences.push(`The verdict was ${was.verdict}, and is now ${now.verdict}. ${cause}`);
  }
  return {
    id: recorded.recording.job.id,
    reproduced: differences.length === 0,
    verdict: now.verdict,
    reason: now.reason,
    recordedVerdict: was.verdict,
    recordedEffects: was.rounds.map(({ effect }) => effect),
    rounds,
    unusedReplies: unused,
    missingReplies: missing,
    orderDependent,
    differences,
  };
}

/** No tool writes the baseline's files. They are the code extracted from its reply, by the latest scoring. */
function filesAfter({ recording, scoring }: Trial, index: number, start: Tree): Tree {
  const changes = isBaseline(recording.job.arm) ? scoring.rounds[index]?.extracted : recording.rounds[index]?.after;
  return applyChanges(start, changes ?? {});
}

function differingFiles(a: Tree, b: Tree): string[] {
  return Object.keys(changesBetween(a, b)).sort();
}

function byteDifferences(rounds: ComparedRound[]): string[] {
  const differing = rounds.filter((round) => round.differing.length > 0);
  const sentences = differing.map(
    ({ round, differing: paths }) => `After round ${round}, the bytes of ${paths.join(", ")} differ.`,
  );
  const first = differing[0]?.round;
  if (first !== undefined && first !== rounds.at(-1)?.round)
    sentences.push(`The replies after round ${first} were written for the recorded files, not for these.`);
  return sentences;
}

function replyDifferences({ recording }: Trial, unused: number[], missing: Place[]): string[] {
  const asker = isBaseline(recording.job.arm) ? "The trial" : "Aider";
  const places = missing.map((place) => `step ${place.step}${place.try > 1 ? ` of try ${place.try}` : ""}`);
  const left = `${count(unused.length, "recorded reply", "recorded replies")} went unused: round ${unused.join(", ")}.`;
  const more = `${asker} asked for more replies than were recorded, in ${[...new Set(places)].join(", ")}. It got none, and the files were judged as they stood.`;
  return [...(unused.length > 0 ? [left] : []), ...(missing.length > 0 ? [more] : [])];
}
