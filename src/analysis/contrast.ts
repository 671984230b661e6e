import type { Metric } from "./metrics.js";
import { meanOf, type Pair, type Pooled, pairUp, rowsOf, type Side } from "./pairs.js";
import { countOf, knownValues, valuesOf } from "./rate.js";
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

/**
 * `a` less `b`, paired by scenario. With no scenario in common the figures are `null`.
 *
 * Trials whose result is not known count as failures in the means and the difference. They are then read once in the
 * way that is worst for `a` (its own fail, those of `b` pass) and once in the way that is best. The interval spans
 * both readings, and a result is conclusive only if it is so in both.
 */
export interface Contrast {
  metric: string;
  unit: Metric["unit"];
  scenarios: number;
  meanA: number | null;
  meanB: number | null;
  /** The means with unknown results as passes. */
  upToA: number | null;
  upToB: number | null;
  /** Over the trials whose result is known, as is Cliff's delta. */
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
  undetermined: number;
  errors: number;
  /** Not "better": of some scores, such as wrong expectations, less is better. */
  result: "higher" | "lower" | "inconclusive";
  /** Whether the result is `lower`, or would be for some outcome of the unknown trials. */
  mayBeLower: boolean;
  /** For an inconclusive result: the fewest scenarios that must differ, and about how many would settle it. */
  needed?: { differing: number; scenarios: number | null };
  /** Given where there are too few scenarios for any conclusion. These speak of one scenario's samples alone. */
  byScenario?: ScenarioDifference[];
}

export interface ScenarioDifference {
  scenario: string;
  difference: number;
  low: number | null;
  high: number | null;
}

/** Answers questions that are shown together, with Holm's correction over those that have data. */
export function contrasts<Label>(
  questions: readonly Question<Label>[],
  pooled: readonly Pooled[] = [],
): (Label & Contrast)[] {
  const all = questions.map((question) => {
    const pairs = pairUp(question.a, question.b, question.metric, pooled);
    return { label: question.label, metric: question.metric, pairs, ...readingsOf(pairs, question.metric) };
  });
  const family = all.filter(({ pairs }) => pairs.length > 0);
  const adjusted = holm(family.map(({ p }) => p));
  const lowestPs = family.map(({ worst, best }) => Math.min(worst.p, best.p));
  return all.map((compared) => {
    const place = family.indexOf(compared);
    const figures = figuresOf(compared.pairs, compared.metric, compared);
    if (place < 0) return { ...compared.label, ...figures, pAdjusted: 1, result: "inconclusive", mayBeLower: false };
    const pAdjusted = adjusted[place] ?? 1;
    // Holm's correction is mildest when the other contrasts are at their most conclusive.
    const worstAdjusted = holm(lowestPs.with(place, compared.worst.p))[place] ?? 1;
    const mayBeLower = compared.worst.mean < 0 && worstAdjusted <= ALPHA;
    const answer = { ...compared.label, ...figures, pAdjusted, mayBeLower };
    if (pAdjusted <= ALPHA) return { ...answer, result: compared.worst.mean > 0 ? "higher" : "lower" };
    const needed = {
      differing: fewestDiffering(family.length),
      scenarios: scenariosNeeded(compared.asFailures, family.length),
    };
    return { ...answer, result: "inconclusive", needed };
  });
}

/** The scenarios' differences under one reading of the unknown trials. */
interface Reading {
  differences: number[];
  mean: number;
  p: number;
}

interface Readings {
  /** The least and the most that an unknown result is taken to be. */
  least: number;
  most: number;
  asFailures: number[];
  worst: Reading;
  best: Reading;
  p: number;
}

function readingsOf(pairs: readonly Pair[], metric: Metric): Readings {
  // A score that is no fraction is taken to range as far as its values do.
  const known = knownValues([...rowsOf(pairs, "a"), ...rowsOf(pairs, "b")], metric);
  const least = known.reduce((a, b) => Math.min(a, b), 0);
  const most = known.reduce((a, b) => Math.max(a, b), 1);
  const differencesIf = (unknownOfA: number, unknownOfB: number): number[] =>
    pairs.map((pair) => meanOf(pair, "a", metric, unknownOfA) - meanOf(pair, "b", metric, unknownOfB));
  const reading = (differences: number[]): Reading => ({
    differences,
    mean: mean(differences),
    p: signFlipP(differences),
  });
  const worst = reading(differencesIf(least, most));
  const best = reading(differencesIf(most, least));
  const p = worst.mean * best.mean > 0 ? Math.max(worst.p, best.p) : 1;
  return { least, most, asFailures: differencesIf(least, least), worst, best, p };
}

function figuresOf(
  pairs: readonly Pair[],
  metric: Metric,
  readings: Readings,
): Omit<Contrast, "pAdjusted" | "result" | "mayBeLower"> {
  const { least, most, asFailures, worst, best, p } = readings;
  const rows = [...rowsOf(pairs, "a"), ...rowsOf(pairs, "b")];
  const a = knownValues(rowsOf(pairs, "a"), metric);
  const b = knownValues(rowsOf(pairs, "b"), metric);
  const overScenarios = (valueIn: (pair: Pair, index: number) => number): number | null =>
    pairs.length > 0 ? mean(pairs.map(valueIn)) : null;
  return {
    metric: metric.name,
    unit: metric.unit,
    scenarios: pairs.length,
    meanA: overScenarios((pair) => meanOf(pair, "a", metric, least)),
    meanB: overScenarios((pair) => meanOf(pair, "b", metric, least)),
    upToA: overScenarios((pair) => meanOf(pair, "a", metric, most)),
    upToB: overScenarios((pair) => meanOf(pair, "b", metric, most)),
    sdA: sampleSd(a),
    sdB: sampleSd(b),
    cliffsDelta: a.length > 0 && b.length > 0 ? cliffsDelta(a, b) : null,
    difference: overScenarios((_, index) => asFailures[index] ?? 0),
    low: differenceInterval(worst.differences, most - least)?.low ?? null,
    high: differenceInterval(best.differences, most - least)?.high ?? null,
    p,
    wins: asFailures.filter((difference) => difference > TIE).length,
    ties: asFailures.filter((difference) => Math.abs(difference) <= TIE).length,
    losses: asFailures.filter((difference) => difference < -TIE).length,
    undetermined: countOf(rows, metric, "undetermined"),
    errors: countOf(rows, metric, "error"),
    byScenario: pairs.length < fewestDiffering(1) ? pairs.map((pair) => within(pair, metric, readings)) : undefined,
  };
}

function within(pair: Pair, metric: Metric, { least, most }: Readings): ScenarioDifference {
  const difference = meanOf(pair, "a", metric, least) - meanOf(pair, "b", metric, least);
  // Samples of different models or prompts are no draws from one population.
  if (pair.parts.length > 1) return { scenario: pair.scenario, difference, low: null, high: null };
  const interval = metric.unit === "passes" ? proportionsInterval : meansInterval;
  const values = (side: Side, unknownAs: number): number[] => valuesOf(rowsOf([pair], side), metric, unknownAs);
  const lower = interval(values("a", least), values("b", most));
  const upper = interval(values("a", most), values("b", least));
  // Two fractions differ by 1 at the most, however wide a few samples make the interval.
  const widest = most - least === 1 ? 1 : Infinity;
  return {
    scenario: pair.scenario,
    difference,
    low: lower && Math.max(-widest, lower.low),
    high: upper && Math.min(widest, upper.high),
  };
}
