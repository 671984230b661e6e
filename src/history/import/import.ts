import { availableParallelism } from "node:os";
import { UserError, withoutPaths } from "../../base/errors.js";
import { count } from "../../base/plain-text.js";
import { chooseSandbox, type SandboxMode } from "../../exec/sandbox/sandbox.js";
import { unusedFolder } from "../../plan/run-folder.js";
import { runGivenTrials } from "../../runner/given-trials.js";
import type { Watcher } from "../../runner/run-folder.js";
import { TrialRunner } from "../../runner/trial-runner.js";
import type { Run } from "../../schema/run.js";
import { StagedBlobs } from "../../store/staged-blobs.js";
import { type Attempt, findAttempts, type LeftOut } from "./attempts.js";
import { type PlannedScenario, planImport } from "./plan.js";
import { matchExercises, prepareScenarios } from "./scenarios.js";

/** What `patchbench import` is asked for, named after its flags. */
export interface ImportRequest {
  folder: string;
  exercises: string;
  exercise?: string[];
  out?: string;
  aider?: string;
  jobs?: number;
  timeout?: number;
  sandbox: SandboxMode;
}

export interface ImportResult {
  run: Run;
  leftOut: LeftOut[];
  /** The attempts in which Aider now applies a reply that it then refused, or the other way round. */
  otherwiseApplied: string[];
}

/** Beyond one Aider for each processor, so that a solution that hangs between two tries does not hold up the others. */
const SPARE_AIDERS = 2;
const MOST_AIDERS = 8;
/** Starting a further Aider costs about as much as this many trials. */
const TRIALS_PER_AIDER = 10;
const EXERCISES_BETWEEN_NOTES = 25;

/** Serves the replies that Aider's benchmark recorded to real Aider, and writes an ordinary run. No model is called. */
export async function importBenchmark(request: ImportRequest, watcher: Watcher): Promise<ImportResult> {
  const folder = request.out === undefined ? undefined : unusedFolder(request.out);
  const found = findAttempts(request.folder, request.exercise);
  const matched = matchExercises(found.attempts, request.exercises);
  const leftOut = [...found.leftOut, ...matched.leftOut];
  if (matched.exercises.size === 0) throw nothingToImport(leftOut);

  const blobs = new StagedBlobs();
  const sandbox = await chooseSandbox(request.sandbox);
  const runner = new TrialRunner({ sandbox, blobs, logger: watcher, aider: request.aider });
  try {
    const exercises = [...new Set(matched.exercises.values())];
    watcher.note(`Checking the ${count(exercises.length, "exercise")} of ${count(matched.exercises.size, "attempt")}.`);
    const scenarios = await prepareScenarios(exercises, {
      executor: runner.executor,
      timeout: request.timeout,
      prepared(done, total) {
        if (done % EXERCISES_BETWEEN_NOTES === 0) watcher.note(`Checked ${done} of ${total}.`);
      },
    });
    const attempts = new Map<Attempt, PlannedScenario>();
    for (const [attempt, exercise] of matched.exercises) {
      const scenario = scenarios.get(exercise);
      if (typeof scenario === "object") attempts.set(attempt, scenario);
      else leftOut.push({ source: attempt.source, reason: scenario ?? "" });
    }
    if (attempts.size === 0) throw nothingToImport(leftOut);

    const { plan, trials } = planImport(attempts);
    const skipped = leftOut.map(({ source, reason }) => ({ scenario: source, problems: [withoutPaths(reason)] }));
    const atOnce = request.jobs ?? aidersFor(trials.length);
    const run = await runGivenTrials({ ...plan, blobs, folder, skipped }, trials, { runner, atOnce, watcher });
    return { run, leftOut, otherwiseApplied: otherwiseApplied(run, [...attempts.keys()]) };
  } finally {
    await runner.close();
  }
}

function aidersFor(trials: number): number {
  return Math.min(availableParallelism() + SPARE_AIDERS, MOST_AIDERS, 1 + Math.ceil(trials / TRIALS_PER_AIDER));
}

/** Another version of an exercise's stub, or of Aider, can lose an edit that landed then and leave the outcome alike. */
function otherwiseApplied({ trials }: Run, attempts: readonly Attempt[]): string[] {
  const bySource = new Map(attempts.map((attempt) => [attempt.source, attempt]));
  return trials.flatMap(({ recording: { imported, rounds } }) => {
    const attempt = bySource.get(imported?.source ?? "");
    const differs = attempt?.tries.some((replies, index) =>
      rounds
        .filter((round) => round.try === index + 1)
        .some(({ aider }, at) => aider?.reportedApplied !== (replies[at]?.outcome === "applied")),
    );
    return attempt && differs ? [attempt.source] : [];
  });
}

function nothingToImport(leftOut: readonly LeftOut[]): UserError {
  return new UserError(`No attempt can be imported.\n${leftOutLines(leftOut).join("\n")}`);
}

/** Each reason, with the attempts that it holds for under it. */
export function leftOutLines(leftOut: readonly LeftOut[]): string[] {
  const sources = new Map<string, string[]>();
  for (const { source, reason } of leftOut) sources.set(reason, [...(sources.get(reason) ?? []), source]);
  return [...sources].flatMap(([reason, all]) => [`  ${reason}`, ...all.map((source) => `    ${source}`)]);
}
