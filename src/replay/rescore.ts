import { statSync, utimesSync } from "node:fs";
import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { count } from "../base/plain-text.js";
import { correctScenarios } from "../plan/corrections.js";
import type { Logger } from "../plan/request.js";
import { htmlReport } from "../render/html/page.js";
import { checkScenarios, type Permissions, sandboxFor } from "../runner/saved-run.js";
import { TrialRunner } from "../runner/trial-runner.js";
import { type Blobs, memoryBlobs } from "../schema/blobs.js";
import type { Recording } from "../schema/recording.js";
import type { Manifest, Run } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import type { Scoring, Tally } from "../schema/scoring.js";
import type { Verdict } from "../schema/vocabulary.js";
import { manifestPath } from "../store/manifest.js";
import { findRun, openRun } from "../store/open.js";
import { readTrialStates } from "../store/run-log.js";
import { readScenario, writeScenario } from "../store/scenarios.js";
import { selectTrials, type TrialFilters } from "../store/select.js";
import { RunWriter } from "../store/writer.js";

export interface RescoreRequest extends Permissions, TrialFilters {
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

interface Watcher extends Logger {
  started(trials: number): void;
  scored(recording: Recording, scoring: Scoring): void;
}

/** Judges a run's recordings again, and appends the new scorings to its log once all are made. */
export async function rescore(reference: string, request: RescoreRequest, watcher: Watcher): Promise<Rescore> {
  const writer = new RunWriter(findRun(reference));
  try {
    const run = openRun(writer.folder);
    for (const warning of run.warnings) watcher.warn(warning);
    const sandbox = await sandboxFor(run.manifest, request, watcher);
    // Until all is checked, what is stored stays in memory.
    const draft = memoryBlobs(run.blobs);
    let store = draft;
    const blobs: Blobs = { put: (content) => store.put(content), get: (id) => draft.get(id) };
    const scenarios = request.scenarios
      ? await correctScenarios(run.manifest, request.scenarios, draft, watcher)
      : run.manifest.scenarios;
    const corrected = scenarios.filter(({ blob }, index) => blob !== run.manifest.scenarios[index]?.blob);
    const latest = new Map(scenarios.map((scenario) => [scenarioId(scenario), scenario.blob]));
    const uses = [...selectTrials(run.trials, request), ...unscored(run)].map(({ recording, scoring }) => {
      const recorded = recording.job.scenario;
      return { recording, earlier: scoring, scenario: latest.get(scenarioId(recorded)) ?? recorded.blob };
    });
    const bench = new TrialRunner({ sandbox, blobs, allowSetup: request.allowSetup ?? false, warn: watcher.warn });
    await checkScenarios(uses, bench, request, watcher);

    store = writer.blobs;
    watcher.started(uses.length);
    const judged = await new PQueue({ concurrency: availableParallelism() }).addAll(
      uses.map(({ recording, earlier, scenario }) => async () => {
        const scoring = { ...(await bench.score(recording, scenario)), scenario };
        watcher.scored(recording, scoring);
        return { id: recording.job.id, earlier, scoring, failed: scoring.verdict === "error" && !recording.error };
      }),
    );
    for (const { blob } of corrected) {
      writeScenario(readScenario(draft, blob), draft, writer.blobs);
      writer.blobs.put(draft.get(blob));
    }
    const sandboxed = run.manifest.sandboxed && sandbox.bubblewrap !== undefined;
    if (corrected.length > 0 || sandboxed !== run.manifest.sandboxed)
      amendManifest(writer, { ...run.manifest, scenarios, sandboxed });
    // An `error` over a finished trial would have the next resume ask the model for it again.
    const kept = judged.filter(({ failed }) => !failed);
    for (const { id, scoring } of kept) writer.append({ type: "scoring", id, scoring });

    const after = openRun(writer.folder);
    writer.writeFile("report.html", await htmlReport(after));
    warnOfOldTests(after, latest, corrected.length > 0, watcher);
    return {
      corrected: corrected.map(scenarioId),
      trials: kept.map(({ id, earlier, scoring }) => changeOf(id, earlier, scoring)),
      failed: judged.flatMap(({ id, scoring, failed }) => (failed ? { id, reason: scoring.reason } : [])),
    };
  } finally {
    writer.close();
  }
}

/** Left to a resume, these would be judged by the tests that they were recorded with. */
function unscored({ folder }: Run): Array<{ recording: Recording; scoring?: Scoring }> {
  return [...readTrialStates(folder, () => {}).values()].flatMap(({ recording }) => (recording ? { recording } : []));
}

/** The file's time says which run is `latest`, and judging an old run again does not make it that. */
function amendManifest(writer: RunWriter, manifest: Manifest): void {
  const { atime, mtime } = statSync(manifestPath(writer.folder));
  writer.writeManifest(manifest);
  utimesSync(manifestPath(writer.folder), atime, mtime);
}

function warnOfOldTests(
  { trials, manifest }: Run,
  latest: Map<string, string>,
  corrected: boolean,
  voice: Logger,
): void {
  const behind = trials.filter(
    ({ recording, scoring }) => scoring.scenario !== latest.get(scenarioId(recording.job.scenario)),
  );
  if (behind.length > 0)
    voice.warn(
      `Still judged by the earlier tests: ${count(behind.length, "trial")}. Rescore with no filter before you compare.`,
    );
  if (corrected && manifest.tries > 1)
    voice.warn(
      "The earlier tests decided which trials had a further try, and what it was told. First attempts are not affected.",
    );
}

function changeOf(id: string, earlier: Scoring | undefined, scoring: Scoring): Rescore["trials"][number] {
  const verdictsOf = ({ verdict, firstVerdict, outcome }: Scoring): Verdicts => ({
    verdict,
    firstVerdict,
    checks: outcome.checks,
  });
  const changed = earlier?.verdict !== scoring.verdict || earlier.firstVerdict !== scoring.firstVerdict;
  return { id, ...verdictsOf(scoring), reason: scoring.reason, changed, before: earlier ? verdictsOf(earlier) : null };
}
