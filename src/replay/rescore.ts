import { statSync, utimesSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { Logger } from "../base/logger.js";
import { count } from "../base/plain-text.js";
import { correctScenarios } from "../plan/corrections.js";
import { htmlReport } from "../render/html/page.js";
import { runnerForSavedRun, type SavedRunRequest, type ScenarioUse } from "../runner/saved-run.js";
import type { TrialRunner } from "../runner/trial-runner.js";
import type { Job } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import { FORMAT_VERSION, type Manifest } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import type { Scoring, Tally } from "../schema/scoring.js";
import type { Verdict } from "../schema/vocabulary.js";
import { findRun } from "../store/find.js";
import { manifestPath } from "../store/manifest.js";
import { type RunStream, streamRun } from "../store/open.js";
import { copyScenario } from "../store/scenarios.js";
import { type TrialFilters, trialFilter } from "../store/select.js";
import { StagedBlobs } from "../store/staged-blobs.js";
import { StagedEntries } from "../store/staged-entries.js";
import { RunWriter } from "../store/writer.js";

export interface RescoreRequest extends Pick<SavedRunRequest, "sandbox" | "allowSetup">, TrialFilters {
  /** Suites, scenarios or paths with corrected tests. */
  scenarios?: string[];
}

interface Verdicts {
  verdict: Verdict;
  firstVerdict: Verdict;
  checks: Tally;
}

export interface Rescore {
  /** The scenarios that `scenarios` changed. */
  corrected: string[];
  /** `before` is `null` for a trial that a stopped run had recorded and not scored. */
  trials: Array<Verdicts & { id: string; reason: string; changed: boolean; before: Verdicts | null }>;
  /** Trials that could not be judged, and keep the scoring that they had. */
  failed: Array<{ id: string; reason: string }>;
}

interface RescoreWatcher extends Logger {
  started(trials: number): void;
  scored(recording: Recording, scoring: Scoring): void;
}

interface ChosenTrial extends ScenarioUse {
  recording: Recording;
  earlier?: Scoring;
}

/**
 * Judges a run's recordings again, and appends the new scorings to its log once all are made. Trials are read one at
 * a time, and the scorings wait on disk, so a run of any size fits in memory.
 */
export async function rescore(reference: string, request: RescoreRequest, watcher: RescoreWatcher): Promise<Rescore> {
  const writer = new RunWriter(findRun(reference));
  const scorings = new StagedEntries(writer);
  try {
    const run = streamRun(writer.folder);
    for (const warning of run.warnings) watcher.warn(warning);
    const blobs = new StagedBlobs(run.blobs);
    const scenarios = request.scenarios
      ? await correctScenarios(run.manifest, request.scenarios, blobs, watcher)
      : run.manifest.scenarios;
    const corrected = scenarios.filter(({ blob }, index) => blob !== run.manifest.scenarios[index]?.blob);
    const latest = new Map(scenarios.map((scenario) => [scenarioId(scenario), scenario.blob]));
    const testsFor = (job: Job): string => latest.get(scenarioId(job.scenario)) ?? job.scenario.blob;
    const chosen = (): Generator<ChosenTrial> => chooseTrials(run, request, testsFor);
    const runner = await runnerForSavedRun({ ...run, blobs }, chosen(), request, watcher);

    blobs.writeTo(writer.blobs);
    watcher.started(countOf(chosen()));
    const { trials, failed } = await judgeAll(chosen(), runner, scorings, watcher);
    for (const { blob } of corrected) copyScenario(blob, blobs, writer.blobs);
    const sandboxed = run.manifest.sandboxed && runner.executor.sandbox.confines;
    amendManifest(writer, { ...run.manifest, formatVersion: FORMAT_VERSION, scenarios, sandboxed });
    scorings.appendAll();

    const after = streamRun(writer.folder);
    writer.writeFile("report.html", await htmlReport(after));
    warnOfOldTests(after, testsFor, corrected.length > 0, watcher);
    return { corrected: corrected.map(scenarioId), trials, failed };
  } finally {
    scorings.discard();
    writer.close();
  }
}

function* chooseTrials(run: RunStream, filters: TrialFilters, testsFor: (job: Job) => string): Generator<ChosenTrial> {
  const isChosen = trialFilter(run.jobs, filters);
  for (const trial of run.trials) {
    const { recording, scoring } = trial;
    if (isChosen(trial)) yield { job: recording.job, scenario: testsFor(recording.job), recording, earlier: scoring };
  }
  // Left to a resume, these would be judged by the tests that they were recorded with.
  for (const recording of run.unscored) yield { job: recording.job, scenario: testsFor(recording.job), recording };
}

async function judgeAll(
  chosen: Generator<ChosenTrial>,
  runner: TrialRunner,
  scorings: StagedEntries,
  watcher: RescoreWatcher,
): Promise<Pick<Rescore, "trials" | "failed">> {
  const trials: Rescore["trials"] = [];
  const failed: Rescore["failed"] = [];
  // The lanes share one generator, so each trial goes to one of them, and an error in one stops them all.
  const lane = async (): Promise<void> => {
    for (const { job, recording, earlier, scenario } of chosen) {
      const scoring = { ...(await runner.score(recording, scenario)), scenario };
      watcher.scored(recording, scoring);
      if (scoring.verdict === "error" && !recording.error) {
        // An `error` over a finished trial would have the next resume ask the model for it again.
        failed.push({ id: job.id, reason: scoring.reason });
      } else {
        scorings.add({ type: "scoring", id: job.id, scoring });
        trials.push(changeOf(job.id, earlier, scoring));
      }
    }
  };
  const lanes = Array.from({ length: availableParallelism() }, lane);
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  const byId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);
  return { trials: trials.sort(byId), failed: failed.sort(byId) };
}

/** The file's time says which run is `latest`, and judging an old run again does not make it that. */
function amendManifest(writer: RunWriter, manifest: Manifest): void {
  const { atime, mtime } = statSync(manifestPath(writer.folder));
  writer.writeManifest(manifest);
  utimesSync(manifestPath(writer.folder), atime, mtime);
}

function warnOfOldTests(run: RunStream, testsFor: (job: Job) => string, corrected: boolean, logger: Logger): void {
  let behind = 0;
  for (const { recording, scoring } of run.trials) {
    if (scoring.scenario !== testsFor(recording.job)) behind += 1;
  }
  if (behind > 0) {
    logger.warn(
      `Still judged by the earlier tests: ${count(behind, "trial")}. Rescore with no filter before you compare.`,
    );
  }
  if (corrected && run.manifest.tries > 1) {
    logger.warn(
      "The earlier tests decided which trials had a further try, and what it was told. First attempts are not affected.",
    );
  }
}

function changeOf(id: string, earlier: Scoring | undefined, scoring: Scoring): Rescore["trials"][number] {
  const changed = earlier?.verdict !== scoring.verdict || earlier.firstVerdict !== scoring.firstVerdict;
  return { id, ...verdictsOf(scoring), reason: scoring.reason, changed, before: earlier ? verdictsOf(earlier) : null };
}

function verdictsOf({ verdict, firstVerdict, outcome }: Scoring): Verdicts {
  return { verdict, firstVerdict, checks: outcome.checks };
}

function countOf(items: Iterable<unknown>): number {
  let total = 0;
  for (const _ of items) total += 1;
  return total;
}
