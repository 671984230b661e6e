import { groupBy } from "./grouping.js";
import type { Metric } from "./metrics.js";
import type { TrialRow } from "./rows.js";
import { type Cluster, rateInterval } from "./statistics/intervals.js";
import { mean, sum } from "./statistics/samples.js";

/**
 * The mean of the scenarios' rates. A trial whose result is not known is never left out, since that would flatter a
 * model whose server fails on hard prompts. It widens the rate: 4 passes and 4 errors give 0.5, up to 1.
 * Where every trial ended in error, the fractions are `null`.
 */
export interface Rate {
  /** With unknown results as failures. */
  value: number | null;
  /** With unknown results as passes. */
  upTo: number | null;
  /** The 95% interval, which covers both readings. `null` for a single scenario. */
  low: number | null;
  high: number | null;
  passed: number;
  undetermined: number;
  errors: number;
  trials: number;
  scenarios: number;
}

export function rateOf(rows: readonly TrialRow[], metric: Metric): Rate {
  const least = clustersOf(rows, metric, 0);
  const most = clustersOf(rows, metric, 1);
  const counts = {
    passed: sum(least.map(({ passed }) => passed)),
    undetermined: countOf(rows, metric, "undetermined"),
    errors: countOf(rows, metric, "error"),
    trials: sum(least.map(({ total }) => total)),
    scenarios: least.length,
  };
  if (counts.errors === counts.trials) return { value: null, upTo: null, low: null, high: null, ...counts };
  const lower = rateInterval(least);
  const upper = rateInterval(most);
  return {
    value: meanRate(least),
    upTo: meanRate(most),
    low: lower && upper && Math.min(lower.low, upper.low),
    high: lower && upper && Math.max(lower.high, upper.high),
    ...counts,
  };
}

/** Each scenario's passes, with `unknownAs` for each result that is not known. */
export function clustersOf(rows: readonly TrialRow[], metric: Metric, unknownAs: number): Cluster[] {
  return [...groupBy(measurable(rows, metric), (row) => row.scenario).values()].map((samples) => ({
    passed: sum(valuesOf(samples, metric, unknownAs)),
    total: samples.length,
  }));
}

/** The trials that the metric applies to. */
export function measurable<Row extends TrialRow>(rows: readonly Row[], metric: Metric): Row[] {
  return rows.filter((row) => metric.of(row) !== undefined);
}

export function valuesOf(rows: readonly TrialRow[], metric: Metric, unknownAs: number): number[] {
  return rows.flatMap((row) => {
    const measurement = metric.of(row);
    return typeof measurement === "string" ? unknownAs : (measurement ?? []);
  });
}

export function knownValues(rows: readonly TrialRow[], metric: Metric): number[] {
  return rows.map(metric.of).filter((measurement) => typeof measurement === "number");
}

export function countOf(rows: readonly TrialRow[], metric: Metric, unknown: "error" | "undetermined"): number {
  return rows.filter((row) => metric.of(row) === unknown).length;
}

function meanRate(clusters: readonly Cluster[]): number {
  return mean(clusters.map(({ passed, total }) => passed / total));
}
