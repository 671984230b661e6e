import type { TextFiles } from "../edit/types.js";
import type { Blobs } from "../schema/blobs.js";
import { isBaseline } from "../schema/job.js";
import type { Recording, Round } from "../schema/recording.js";
import { promptOf } from "../schema/scenario.js";
import type { ScoredRound } from "../schema/scoring.js";
import { applyChanges, changesBetween, type Tree, treeText, withText } from "../schema/tree.js";
import type { DropReason } from "../schema/vocabulary.js";
import type { ScoringTools } from "./kinds/scorer.js";
import { readRound } from "./read-round.js";
import { type JudgedRound, judgeAnalysis } from "./round.js";

/** A round of a recording, judged. The trees are whole repositories. */
export interface RecordedRound extends JudgedRound {
  round: Round;
  /** Counted from 1. */
  number: number;
  planning: boolean;
  trees: { before: Tree; after: Tree; extracted: Tree | null };
}

export async function judgeRounds(
  { job, rounds }: Recording,
  { scenario, blobs }: ScoringTools,
): Promise<RecordedRound[]> {
  const { steps } = promptOf(scenario, job.prompt);
  const judged: RecordedRound[] = [];
  for (const [index, round] of rounds.entries()) {
    const { context, analysis } = await readRound(round, scenario, blobs, rounds.slice(0, index), job.prompt);
    const before = applyChanges(scenario.files, round.before);
    const [meant] = analysis.readings;
    const extracted = meant ? withText(before, meant, blobs) : null;
    // No tool stands between the baseline's reply and the files: they are what extraction, as it is today, makes of it.
    const after = isBaseline(job.arm) ? (extracted ?? before) : applyChanges(scenario.files, round.after);
    const written = isBaseline(job.arm) ? undefined : changedText(before, after, blobs);
    const wroteNothing = Object.values(written ?? {}).every((text) => text === "");
    judged.push({
      ...judgeAnalysis(context, analysis, written, wroteNothing ? dropReasonOf(round) : undefined),
      round,
      number: index + 1,
      planning: steps[round.step - 1]?.planning ?? false,
      trees: { before, after, extracted },
    });
  }
  return judged;
}

/** The text of the files that differ in `to`. A deleted file is an empty one. */
export function changedText(from: Tree, to: Tree, blobs: Blobs): TextFiles {
  const changes = changesBetween(from, to);
  const deleted = Object.keys(changes).filter((path) => changes[path] === null);
  return { ...Object.fromEntries(deleted.map((path) => [path, ""])), ...treeText(changes, blobs) };
}

/** The round as it is stored and reported. */
export function scoredRound(recorded: RecordedRound): ScoredRound {
  const { round, analysis, after, delivery, causes, blame, tolerated = [], trees } = recorded;
  const reportedFailure = round.aider?.reportedFailure ?? false;
  const effect = delivery.effect !== "lost" ? delivery.effect : reportedFailure ? "rejected" : "dropped";
  const blocks = analysis.blocks.map(({ kind, path, match, matchLines, extracted, steps, ...block }, at) => {
    const evidence = block.evidence.filter((each) => causes.includes(each.cause) && !tolerated.includes(each));
    const own = block.causes.filter((cause) => evidence.some((each) => each.cause === cause));
    return {
      kind,
      path,
      match,
      matchLines,
      causes: own,
      evidence,
      extracted,
      steps,
      landed: delivery.landed[at] ?? false,
    };
  });
  return {
    effect: after ? effect : null,
    dropReason:
      effect === "dropped" || (effect === "rejected" && round.finish !== "stop") ? dropReasonOf(round) : undefined,
    causes,
    blame,
    drift: delivery.drift,
    damage: delivery.damage,
    silent: effect === "misapplied" && !reportedFailure,
    blocks,
    extracted: trees.extracted && changesBetween(trees.before, trees.extracted),
  };
}

/**
 * How many rounds the first attempt takes: up to the first reply of the last step that is no plan, not counting
 * replies that only ask for a file. `undefined` if the trial ended before there was such a reply.
 */
export function firstAttemptLength(rounds: readonly RecordedRound[], lastStep: number): number | undefined {
  const answers = ({ round, analysis }: RecordedRound): boolean =>
    round.finish !== "stop" ||
    (round.role !== "architect" && (analysis.blocks.length > 0 || !round.aider?.mentioned.length));
  return rounds.filter(({ round }) => round.try === 1 && round.step === lastStep).find(answers)?.number;
}

/** Why the model could not finish, if it could not. */
export function truncationOf(rounds: readonly RecordedRound[]): string | undefined {
  const cut = rounds.find(({ round }) => round.promptCut);
  if (cut) {
    return `The server read only ${cut.round.tokens.input} tokens of the prompt in round ${cut.number}. Raise the context on the server; for Ollama, use ollama_chat/ or set OLLAMA_CONTEXT_LENGTH.`;
  }
  const finish = rounds.at(-1)?.round.finish;
  if (finish === "context") return "The server refused the prompt as too long for the model's context.";
  return finish === "length"
    ? "The last reply was cut off at the token limit (--max-tokens) or the context."
    : undefined;
}

function dropReasonOf({ finish, aider }: Round): DropReason | undefined {
  if (finish !== "stop") return "cut-off";
  if (aider?.crashed) return "crash";
  return aider?.mentioned.length ? "file-mention" : undefined;
}
