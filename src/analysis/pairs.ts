import { groupBy, keyOf } from "./grouping.js";
import type { Metric } from "./metrics.js";
import { knownValues, measurable, valuesOf } from "./rate.js";
import type { TrialRow } from "./rows.js";
import { mean } from "./statistics/samples.js";

export type Pooled = "model" | "prompt";

export type Side = "a" | "b";

/** The shared trials of one scenario, in one part for each model and prompt that is pooled. */
export interface Pair {
  scenario: string;
  parts: Record<Side, TrialRow[]>[];
}

/** The scenarios that both sides have. There are none where one side has nothing but errors. */
export function pairUp(
  a: readonly TrialRow[],
  b: readonly TrialRow[],
  metric: Metric,
  pooled: readonly Pooled[],
): Pair[] {
  const partOf = (row: TrialRow): string => keyOf(row.scenario, ...pooled.map((field) => row[field]));
  const partsOfB = groupBy(measurable(b, metric), partOf);
  const parts = [...groupBy(measurable(a, metric), partOf)].map(([key, rows]) => ({
    a: rows,
    b: partsOfB.get(key) ?? [],
  }));
  const shared = groupBy<Pair["parts"][number], string>(parts, (part) => part.b[0]?.scenario ?? []);
  const pairs = [...shared].map(([scenario, ofScenario]) => ({ scenario, parts: ofScenario }));
  const hasValue = (some: readonly Pair[], side: Side): boolean => knownValues(rowsOf(some, side), metric).length > 0;
  const applying = metric.optional ? pairs.filter((pair) => hasValue([pair], "a") || hasValue([pair], "b")) : pairs;
  const isAllErrors = (side: Side): boolean => rowsOf(applying, side).every((row) => metric.of(row) === "error");
  return isAllErrors("a") || isAllErrors("b") ? [] : applying;
}

export function rowsOf(pairs: readonly Pair[], side: Side): TrialRow[] {
  return pairs.flatMap(({ parts }) => parts.flatMap((part) => part[side]));
}

export function meanOf({ parts }: Pair, side: Side, metric: Metric, unknownAs: number): number {
  return mean(parts.map((part) => mean(valuesOf(part[side], metric, unknownAs))));
}
