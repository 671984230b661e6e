import type { Recording } from "../schema/recording.js";
import { promptOf } from "../schema/scenario.js";
import { type Check, type Outcome, passes, type Scoring, type Tally } from "../schema/scoring.js";
import { applyChanges, type Tree, treeId } from "../schema/tree.js";
import type { Evaluation, ScoringTools } from "./kinds/scorer.js";
import { scorerFor } from "./kinds/scorers.js";
import { firstAttemptLength, type JudgedRound, judgeRounds, scoredRound } from "./rounds.js";
import { changedOutOfScope } from "./scope.js";
import { carryOver } from "./sequence.js";
import { type Judgement, judge, type Try } from "./verdict.js";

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
  const filesAfter = (some: JudgedRound[]): Tree =>
    job.arm.tool === "raw"
      ? some.reduce((files, { before, after }) => carryOver(before, after, files, blobs), scenario.files)
      : (some.at(-1)?.after ?? scenario.files);
  const lastStep = promptOf(scenario, job.prompt).steps.findLastIndex((step) => !step.planning) + 1;
  const firstRounds =
    firstAttemptLength(rounds, lastStep) ?? (error ? 0 : rounds.filter(({ round }) => round.try === 1).length);
  const attempt = rounds.slice(0, firstRounds);
  const final = job.arm.tool === "raw" ? filesAfter(rounds) : applyChanges(scenario.files, recording.final);
  const afterFirst = filesAfter(attempt);

  const evaluate = await evaluator(tools, [final, afterFirst]);
  const run: Try = async (files) => {
    const evaluation = await evaluate(files);
    return { ...evaluation, checks: tally(evaluation.checks) };
  };
  const whole = error ? undefined : await judge(rounds, scenario.files, final, run, tools);
  const answers = attempt.filter(({ planning }) => !planning);
  const first =
    firstRounds === 0 ? undefined : await judge(answers, answers[0]?.before ?? scenario.files, afterFirst, run, tools);
  const outcomeOf = async (files: Tree): Promise<Outcome> => asOutcome(await evaluate(files), tools);
  return {
    verdict: whole?.verdict ?? "error",
    firstVerdict: first?.verdict ?? "error",
    firstExtractedPasses: first ? await extractedPasses(first, run) : null,
    firstRounds,
    reason: whole?.reason ?? error?.message ?? "",
    outcome: whole ? await outcomeOf(final) : NOT_RUN,
    firstOutcome: first ? await outcomeOf(afterFirst) : NOT_RUN,
    rounds: await Promise.all(
      rounds.map(async (round) => {
        const lost =
          !round.planning && round.extracted && treeId(round.extracted) !== treeId(round.after)
            ? round.extracted
            : undefined;
        return { ...scoredRound(round), extractedChecks: lost && (await run(lost)).checks };
      }),
    ),
    rescue: whole?.rescue,
    outOfScope: await changedOutOfScope(scenario, final, blobs),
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

/** Evaluates each set of files once, so that one trial never sees the same code both pass and fail. */
async function evaluator(tools: ScoringTools, graded: Tree[]): Promise<(files: Tree) => Promise<Evaluation>> {
  const scorer = await scorerFor(tools.scenario.kind);
  const gradedIds = graded.map(treeId);
  const known = new Map<string, Promise<Evaluation>>();
  return (files) => {
    const id = treeId(files);
    const evaluation = known.get(id) ?? scorer.evaluate(files, tools, gradedIds.includes(id));
    known.set(id, evaluation);
    return evaluation;
  };
}

async function extractedPasses({ verdict, sequence }: Judgement, run: Try): Promise<boolean | null> {
  if (verdict === "undetermined") return null;
  if (verdict !== "pass") return verdict === "format";
  // What Aider applied can pass where all that the reply meant does not.
  return sequence.unreadable ? true : passes((await run(sequence.files)).checks);
}

function asOutcome({ checks, scores, lists, output }: Evaluation, { blobs }: ScoringTools): Outcome {
  const tags = [...new Set(checks.flatMap((check) => check.tags))];
  return {
    checks: tally(checks),
    byTag: Object.fromEntries(tags.map((tag) => [tag, tally(checks.filter((check) => check.tags.includes(tag)))])),
    failed: checks.filter((check) => !check.passed),
    scores,
    lists,
    output: output ? blobs.put(output) : undefined,
  };
}

function tally(checks: Check[]): Tally {
  return { passed: checks.filter((check) => check.passed).length, total: checks.length };
}
