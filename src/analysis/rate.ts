import { groupBy } from "./grouping.js";
import type { Metric } from "./metrics.js";
import type { TrialRow } from "./rows.js";
import { type Cluster, rateInterval } from "./statistics/intervals.js";
import { mean, sum } from "./statistics/samples.js";

/** The mean of the scenarios' rates. With no trial to count, every fraction is `null`. */
export interface Rate {
  /** With undetermined trials as failures. */
  value: number | null;
  /** With undetermined trials as passes. */
  upTo: number | null;
  /** The 95% interval, which covers both readings. `null` for a single scenario. */
  low: number | null;
  high: number | null;
  passed: number;
  undetermined: number;
  trials: number;
  scenarios: number;
}

export function rateOf(rows: readonly TrialRow[], metric: Metric): Rate {
  const least = clustersOf(rows, metric);
  const most = clustersOf(rows, metric, 1);
  const passes = (clusters: Cluster[]): number => sum(clusters.map(({ passed }) => passed));
  const share = (clusters: Cluster[]): number | null =>
    clusters.length > 0 ? mean(clusters.map(({ passed, total }) => passed / total)) : null;
  const lower = rateInterval(least);
  const upper = rateInterval(most);
  return {
    value: share(least),
    upTo: share(most),
    low: lower && upper && Math.min(lower.low, upper.low),
    high: lower && upper && Math.max(lower.high, upper.high),
    passed: passes(least),
    undetermined: passes(most) - passes(least),
    trials: sum(least.map(({ total }) => total)),
    scenarios: least.length,
  };
}

/** Each scenario's passes. */
export function clustersOf(rows: readonly TrialRow[], metric: Metric, undetermined = 0): Cluster[] {
  return [...groupBy(measured(rows, metric), (row) => row.scenario).values()].map((samples) => ({
    passed: sum(valuesOf(samples, metric, undetermined)),
    total: samples.length,
  }));
}

/** The trials that the metric does not keep out. */
export function measured<Row extends TrialRow>(rows: readonly Row[], metric: Metric): Row[] {
  return rows.filter((row) => metric.of(row) !== undefined);
}

export function valuesOf(rows: readonly TrialRow[], metric: Metric, undetermined = 0): number[] {
  return measured(rows, metric).map((row) => metric.of(row) ?? undetermined);
}
