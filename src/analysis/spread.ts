import { groupBy } from "./grouping.js";
import { PASS } from "./metrics.js";
import { clustersOf, valuesOf } from "./rate.js";
import type { TrialRow } from "./rows.js";
import type { Cluster } from "./statistics/intervals.js";
import { allPassAtK, mean, passAtK, sampleSd } from "./statistics/samples.js";

/** How far the samples of a scenario agree. Errors count as failures, and in each `upTo` as passes. */
export interface SampleSpread {
  /** Scenarios in which every sample passed, some did, and none did. */
  scenarios: { always: number; sometimes: number; never: number };
  /** The pass rate of each sample over the scenarios, and the sample SD of those rates. */
  spread: { rates: number[]; upTo: number[]; sd: number | null };
  /** The chance that any of k samples passes, and that all do, over the scenarios that have k samples. */
  passAtK: { k: number; scenarios: number; any: number; anyUpTo: number; all: number; allUpTo: number }[];
}

export function sampleSpreadOf(rows: readonly TrialRow[]): SampleSpread {
  const least = clustersOf(rows, PASS, 0);
  const most = clustersOf(rows, PASS, 1);
  const always = least.filter(({ passed, total }) => passed === total).length;
  const never = least.filter(({ passed }) => passed === 0).length;
  const samples = [...groupBy(rows, (row) => row.sample)].sort(([a], [b]) => a - b).map(([, sample]) => sample);
  const rates = samples.map((sample) => mean(valuesOf(sample, PASS, 0)));
  const mostSamples = least.reduce((highest, { total }) => Math.max(highest, total), 0);
  return {
    scenarios: { always, sometimes: least.length - always - never, never },
    spread: { rates, upTo: samples.map((sample) => mean(valuesOf(sample, PASS, 1))), sd: sampleSd(rates) },
    passAtK: Array.from({ length: mostSamples }, (_, index) => chancesAt(index + 1, least, most)),
  };
}

function chancesAt(k: number, least: readonly Cluster[], most: readonly Cluster[]): SampleSpread["passAtK"][number] {
  const withEnough = (clusters: readonly Cluster[]): Cluster[] => clusters.filter(({ total }) => total >= k);
  const meanOf = (clusters: readonly Cluster[], chance: typeof passAtK): number =>
    mean(withEnough(clusters).map(({ passed, total }) => chance(total, passed, k)));
  return {
    k,
    scenarios: withEnough(least).length,
    any: meanOf(least, passAtK),
    anyUpTo: meanOf(most, passAtK),
    all: meanOf(least, allPassAtK),
    allUpTo: meanOf(most, allPassAtK),
  };
}
