import { groupBy, keyOf } from "./grouping.js";
import type { Metric } from "./metrics.js";
import { measured, valuesOf } from "./rate.js";
import type { TrialRow } from "./rows.js";
import { differenceInterval, meansInterval, proportionsInterval } from "./statistics/intervals.js";
import { cliffsDelta, mean, sampleSd } from "./statistics/samples.js";
import { ALPHA, fewestDiffering, holm, scenariosNeeded, signFlipP, TIE } from "./statistics/significance.js";

/** Two sets of trials to compare. `label` is passed through to the result. */
export interface Question<Label> {
  label: Label;
  metric: Metric;
  a: readonly TrialRow[];
  b: readonly TrialRow[];
}

/** `a` less `b`, paired by scenario. With no scenario in common the figures are `null`. */
export interface Contrast {
  metric: string;
  unit: Metric["unit"];
  scenarios: number;
  meanA: number | null;
  meanB: number | null;
  /** Over trials, as is Cliff's delta. */
  sdA: number | null;
  sdB: number | null;
  cliffsDelta: number | null;
  difference: number | null;
  low: number | null;
  high: number | null;
  p: number;
  pAdjusted: number;
  /** Scenarios in which `a` is higher, equal, and lower. */
  wins: number;
  ties: number;
  losses: number;
  /** Such trials count as failures in the difference. The interval and p allow for both extreme readings. */
  undetermined: number;
  /** Not "better": of some scores, such as wrong expectations, less is better. */
  result: "higher" | "lower" | "inconclusive";
  /** For an inconclusive result: the fewest scenarios that must differ, and about how many would settle it. */
  needed?: { differing: number; scenarios: number | null };
  /** Given where there are too few scenarios for any conclusion. These speak of one scenario's samples alone. */
  byScenario?: { scenario: string; difference: number; low: number | null; high: number | null }[];
}

/** The shared trials of one scenario, in one part for each model and prompt that is pooled. */
interface Pair {
  scenario: string;
  parts: { a: TrialRow[]; b: TrialRow[] }[];
}

/** Answers questions that are shown together, with Holm's correction over those that have data. */
export function contrasts<Label>(
  questions: readonly Question<Label>[],
  pooled: readonly ("model" | "prompt")[] = [],
): (Label & Contrast)[] {
  const paired = questions.map((question) => ({ ...question, pairs: pair(question, pooled) }));
  const asked = Math.max(1, paired.filter(({ pairs }) => pairs.length > 0).length);
  const answers = paired.map(({ label, metric, pairs }) => ({ ...label, ...answer(pairs, metric, asked) }));
  const withData = answers.filter(({ scenarios }) => scenarios > 0);
  const adjusted = holm(withData.map(({ p }) => p));
  for (const [index, contrast] of withData.entries()) {
    contrast.pAdjusted = adjusted[index] ?? 1;
    if (contrast.pAdjusted > ALPHA) continue;
    contrast.result = (contrast.difference ?? 0) > 0 ? "higher" : "lower";
    delete contrast.needed;
  }
  return answers;
}

function pair({ metric, a, b }: Question<unknown>, pooled: readonly ("model" | "prompt")[]): Pair[] {
  const partOf = (row: TrialRow): string => keyOf(row.scenario, ...pooled.map((field) => row[field]));
  const others = groupBy(measured(b, metric), partOf);
  const parts = [...groupBy(measured(a, metric), partOf)].map(([key, rows]) => ({ a: rows, b: others.get(key) ?? [] }));
  const shared = groupBy<Pair["parts"][number], string>(parts, (part) => part.b[0]?.scenario ?? []);
  return [...shared].map(([scenario, ofScenario]) => ({ scenario, parts: ofScenario }));
}

function answer(pairs: readonly Pair[], metric: Metric, asked: number): Contrast {
  const rowsOf = (side: "a" | "b", of = pairs): TrialRow[] =>
    of.flatMap(({ parts }) => parts.flatMap((part) => part[side]));
  const means = (side: "a" | "b", undetermined: number): number[] =>
    pairs.map(({ parts }) => mean(parts.map((part) => mean(valuesOf(part[side], metric, undetermined)))));
  const differencesIf = (ofA: number, ofB: number): number[] => {
    const others = means("b", ofB);
    return means("a", ofA).map((value, index) => value - (others[index] ?? 0));
  };
  const a = valuesOf(rowsOf("a"), metric);
  const b = valuesOf(rowsOf("b"), metric);
  const undetermined = [...rowsOf("a"), ...rowsOf("b")].filter((row) => metric.of(row) === null).length;
  const differences = differencesIf(0, 0);
  const [worst, best] = undetermined > 0 ? [differencesIf(0, 1), differencesIf(1, 0)] : [differences, differences];
  const scale = spanOf([...a, ...b]);
  const p = mean(worst) * mean(best) > 0 ? Math.max(...[...new Set([worst, best])].map(signFlipP)) : 1;
  const ifAny = (value: number): number | null => (pairs.length > 0 ? value : null);
  const within = (one: Pair, index: number): NonNullable<Contrast["byScenario"]>[number] => {
    const interval = metric.unit === "passes" ? proportionsInterval : meansInterval;
    const values = (side: "a" | "b", reading: number): number[] => valuesOf(rowsOf(side, [one]), metric, reading);
    // Samples of different models or prompts are no draws from one population.
    const alike = one.parts.length === 1;
    const lower = interval(values("a", 0), values("b", 1));
    const upper = interval(values("a", 1), values("b", 0));
    // Two fractions differ by 1 at the most, however wide a few samples make the interval.
    const widest = scale === 1 ? 1 : Infinity;
    return {
      scenario: one.scenario,
      difference: differences[index] ?? 0,
      low: alike && lower ? Math.max(-widest, lower.low) : null,
      high: alike && upper ? Math.min(widest, upper.high) : null,
    };
  };
  return {
    metric: metric.name,
    unit: metric.unit,
    scenarios: pairs.length,
    meanA: ifAny(mean(means("a", 0))),
    meanB: ifAny(mean(means("b", 0))),
    sdA: sampleSd(a),
    sdB: sampleSd(b),
    cliffsDelta: ifAny(cliffsDelta(a, b)),
    difference: ifAny(mean(differences)),
    low: differenceInterval(worst, scale)?.low ?? null,
    high: differenceInterval(best, scale)?.high ?? null,
    p,
    pAdjusted: p,
    wins: differences.filter((value) => value > TIE).length,
    ties: differences.filter((value) => Math.abs(value) <= TIE).length,
    losses: differences.filter((value) => value < -TIE).length,
    undetermined,
    result: "inconclusive",
    needed: { differing: fewestDiffering(asked), scenarios: scenariosNeeded(differences, asked) },
    byScenario: pairs.length < fewestDiffering(1) ? pairs.map(within) : undefined,
  };
}

/** A score that is no fraction is taken to range as far as its values do. */
function spanOf(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b), 1) - values.reduce((a, b) => Math.min(a, b), 0);
}
