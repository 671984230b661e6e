import type { TextFiles } from "../edit/types.js";
import { isBaseline } from "../schema/job.js";
import { type Outcome, passes } from "../schema/outcome.js";
import type { Recording } from "../schema/recording.js";
import { promptOf } from "../schema/scenario.js";
import type { ScoredRound, Scoring } from "../schema/scoring.js";
import { applyChanges, changesBetween, type Tree, treeId, withText } from "../schema/tree.js";
import { type Candidate, type Judgement, judge, type TestResult } from "./judge.js";
import { replyAsFile } from "./kinds/answer-file.js";
import { notesOn, outcomeOf, tally } from "./kinds/outcome.js";
import type { Evaluation, ScoringTools } from "./kinds/scorer.js";
import { scorerFor } from "./kinds/scorers.js";
import {
  changedText,
  firstAttemptLength,
  judgeRounds,
  type RecordedRound,
  scoredRound,
  truncationOf,
} from "./recorded-rounds.js";
import { changedOutOfScope } from "./scope.js";

/** With `graded`, costly scores are wanted as well as the checks. */
type Evaluate = (files: Tree, graded?: boolean) => Promise<Evaluation>;

interface Scored extends Pick<Judgement, "verdict" | "reason">, Pick<Scoring, "rescue" | "outcome"> {
  final: Tree;
  /** Whether all that the replies meant passes; `null` where that cannot be told. */
  extractedPasses(): Promise<boolean | null>;
}

const NOT_RUN: Outcome = { checks: { passed: 0, total: 0 }, byTag: {}, failed: [], scores: {}, lists: {} };

/** Judges a recording by running code. `scenarioBlob` names the scenario in `tools`, if it is not the recorded one. */
export async function score(
  recording: Recording,
  tools: ScoringTools,
  scenarioBlob = recording.job.scenario.blob,
): Promise<Scoring> {
  const { scenario, blobs } = tools;
  const { job, error } = recording;
  const rounds = await judgeRounds(recording, tools);
  const lastStep = promptOf(scenario, job.prompt).steps.findLastIndex((step) => !step.planning) + 1;
  const firstRounds =
    firstAttemptLength(rounds, lastStep) ?? (error ? 0 : rounds.filter(({ round }) => round.try === 1).length);
  const attempt = rounds.slice(0, firstRounds);
  const recorded = applyChanges(scenario.files, recording.final);
  const afterFirst = attempt.at(-1)?.trees.after ?? scenario.files;
  const onDisk = (files: Tree): Tree | undefined => (isBaseline(job.arm) ? undefined : files);

  const evaluate = await evaluator(tools, [recorded, afterFirst]);
  const whole = error ? undefined : await scoreRounds(rounds, onDisk(recorded), evaluate, tools);
  const answers = attempt.filter(({ planning }) => !planning);
  const first = firstRounds === 0 ? undefined : await scoreRounds(answers, onDisk(afterFirst), evaluate, tools);
  const withChecks = async (round: RecordedRound): Promise<ScoredRound> => {
    const { extracted, after } = round.trees;
    const isLost = !round.planning && extracted !== null && treeId(extracted) !== treeId(after);
    // Only the tests show that an edit which landed was meant for another place.
    const wasMisplaced = whole?.rescue?.by === "alternative" && whole.rescue.round === round.number;
    const blame = round.blame ?? (wasMisplaced ? "model" : undefined);
    return {
      ...scoredRound(round),
      blame,
      extractedChecks: isLost ? tally((await evaluate(extracted)).checks) : undefined,
    };
  };
  return {
    verdict: whole?.verdict ?? "error",
    firstVerdict: first?.verdict ?? "error",
    firstExtractedPasses: first ? await first.extractedPasses() : null,
    firstRounds,
    reason: whole ? [whole.reason, ...notesOn(whole.outcome)].join(" ") : (error?.message ?? ""),
    outcome: whole?.outcome ?? NOT_RUN,
    firstOutcome: first?.outcome ?? NOT_RUN,
    rounds: await Promise.all(rounds.map(withChecks)),
    rescue: whole?.rescue,
    outOfScope: await changedOutOfScope(scenario, whole?.final ?? recorded, blobs),
    scenario: scenarioBlob,
    scoredAt: new Date().toISOString(),
  };
}

/** The scoring of a recording that could not be judged. */
export function failedScoring({ job, rounds }: Recording, reason: string): Scoring {
  const unread = { effect: null, drift: [], damage: [], silent: false, blocks: [], extracted: null };
  return {
    verdict: "error",
    firstVerdict: "error",
    firstExtractedPasses: null,
    firstRounds: 0,
    reason,
    outcome: NOT_RUN,
    firstOutcome: NOT_RUN,
    rounds: rounds.map(() => unread),
    outOfScope: [],
    scenario: job.scenario.blob,
    scoredAt: new Date().toISOString(),
  };
}

/** Puts some rounds to the judge, which works on text, and turns its answer back into stored files. */
async function scoreRounds(
  rounds: readonly RecordedRound[],
  onDisk: Tree | undefined,
  evaluate: Evaluate,
  { scenario, blobs }: ScoringTools,
): Promise<Scored> {
  const start = rounds[0]?.trees.before ?? scenario.files;
  const final = onDisk && changedText(start, onDisk, blobs);
  const treeOf = (files: TextFiles): Tree => (onDisk && files === final ? onDisk : withText(start, files, blobs));
  const test = async (files: TextFiles): Promise<TestResult> => {
    const { checks, ruling, unwrapped } = await evaluate(treeOf(files));
    return {
      passes: passes(tally(checks)),
      checks: tally(checks),
      ruling,
      unwrapped: unwrapped && changedText(start, unwrapped, blobs),
    };
  };
  const candidates = rounds.flatMap(({ analysis, context, round, planning, trees }, at): Candidate[] => {
    const file =
      analysis.blocks.length === 0 && !planning && round.role !== "architect" && replyAsFile(scenario, context.reply);
    return file && !context.cutOff
      ? [{ by: "reply", round: at + 1, files: { ...changedText(start, trees.before, blobs), [file.path]: file.text } }]
      : [];
  });
  const judged = await judge({ rounds, final, test, candidates, truncation: truncationOf(rounds) });
  const { verdict, reason, rescue, sequence } = judged;
  return {
    verdict,
    reason,
    final: treeOf(judged.final),
    outcome: outcomeOf(await evaluate(treeOf(judged.final), true), blobs),
    rescue: rescue && { ...rescue, files: changesBetween(scenario.files, treeOf(rescue.files)) },
    async extractedPasses() {
      if (verdict === "undetermined") return null;
      if (verdict !== "pass") return verdict === "format";
      // What Aider applied can pass where all that the reply meant does not.
      return !onDisk || sequence.unreadable !== undefined || (await test(sequence.files)).passes;
    },
  };
}

/** Evaluates each set of files once, so that one trial never sees the same code both pass and fail. */
async function evaluator(tools: ScoringTools, alwaysGraded: Tree[]): Promise<Evaluate> {
  const scorer = await scorerFor(tools.scenario.kind);
  const gradedIds = new Set(alwaysGraded.map(treeId));
  const known = new Map<string, Promise<Evaluation>>();
  return (files, graded = false) => {
    const id = treeId(files);
    if (graded && !gradedIds.has(id)) known.delete(id);
    if (graded) gradedIds.add(id);
    const evaluation = known.get(id) ?? scorer.evaluate(files, tools, gradedIds.has(id));
    known.set(id, evaluation);
    return evaluation;
  };
}
