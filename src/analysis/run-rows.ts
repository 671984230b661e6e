import type { Job } from "../schema/job.js";
import type { Exchange } from "../schema/recording.js";
import { type Manifest, plannedTrials, type RunSource } from "../schema/run.js";
import { type TrialFilters, trialFilter } from "../store/select.js";
import { distinct } from "./grouping.js";
import { groupKey } from "./groups.js";
import { lossOf } from "./loss.js";
import { type TrialRow, trialRow } from "./rows.js";

/** The rows that some filters keep, and what is known of the run as a whole. */
export interface RunRows {
  run: RunSource;
  filters: TrialFilters;
  rows: TrialRow[];
  /** The first that each model, arm and prompt had with a server. */
  firstExchanges: Map<string, Exchange>;
  finished: number;
  planned: number;
  sandboxed: boolean;
  /** Some trial lost an edit, and its scoring does not say whose fault that was. */
  hasUnblamedLoss: boolean;
}

/**
 * Reads the trials one at a time, and keeps only their rows.
 * A name in the filters must be that of a trial in `namesFrom`.
 */
export function readRows(run: RunSource, filters: TrialFilters = {}, namesFrom: readonly RunSource[] = [run]): RunRows {
  const isKept = trialFilter(jobsOf(namesFrom), filters);
  const rows: TrialRow[] = [];
  const firstExchanges = new Map<string, Exchange>();
  let finished = 0;
  let sandboxed = run.manifest.sandboxed;
  let hasUnblamedLoss = false;
  for (const trial of run.trials) {
    finished++;
    sandboxed &&= trial.recording.sandboxed;
    hasUnblamedLoss ||= lossOf(trial.scoring)?.blame === null;
    if (!isKept(trial)) continue;
    const row = trialRow(trial);
    rows.push(row);
    const askedServer = !row.scripted && !trial.recording.imported;
    const exchange = askedServer ? trial.recording.rounds[0]?.exchanges[0] : undefined;
    if (exchange && !firstExchanges.has(groupKey(row))) firstExchanges.set(groupKey(row), exchange);
  }
  return {
    run,
    filters,
    rows,
    firstExchanges,
    finished,
    planned: plannedTrials(run.manifest),
    sandboxed,
    hasUnblamedLoss,
  };
}

/** By model, prompt and arm, each in the order that the runs were given them. */
export function inPlanOrder<Row extends TrialRow>(rows: readonly Row[], manifests: readonly Manifest[]): Row[] {
  const model = ranking(manifests.flatMap(({ models }) => models.map(({ name }) => name)));
  const prompt = ranking(manifests.flatMap(({ scenarios }) => scenarios.flatMap(({ prompts }) => prompts)));
  const arm = ranking(manifests.flatMap(({ arms }) => arms.map(({ name }) => name)));
  return rows.toSorted(
    (a, b) => model(a.model) - model(b.model) || prompt(a.prompt) - prompt(b.prompt) || arm(a.arm) - arm(b.arm),
  );
}

function ranking(names: readonly string[]): (name: string) => number {
  const ranks = new Map(distinct(names).map((name, index) => [name, index]));
  return (name) => ranks.get(name) ?? ranks.size;
}

function* jobsOf(runs: readonly RunSource[]): Generator<Job> {
  for (const run of runs) {
    for (const { recording } of run.trials) yield recording.job;
  }
}
