import { normalQuantile } from "./quantiles.js";
import { mean, sum } from "./samples.js";

export const ALPHA = 0.05;

/** Smaller differences are rounding errors. */
export const TIE = 1e-9;

/** The largest sum of whole numbers that is convolved. */
const GRID = 200_000;

/** The chance with which a real difference should show. */
const POWER = 0.8;

/** Up to this many differences, listing every choice of sign is fast. */
const MOST_LISTED = 18;

/**
 * The two-sided sign-flip test: the share of all choices of sign whose sum is at least as far from 0 as this one.
 * For 1, 1 and 0.5, two of the eight choices reach ±2.5, so p is 0.25.
 *
 * Differences of pass rates are fractions with a small common denominator. Scaled to whole numbers, their sums are
 * counted by convolution. Other differences are listed if they are few, and otherwise rounded to the grid.
 */
export function signFlipP(differences: readonly number[]): number {
  const values = differences.filter((value) => Math.abs(value) > TIE);
  const size = sum(values.map(Math.abs));
  if (values.length === 0) return 1;
  const denominator = commonDenominator(values, GRID / size);
  if (denominator === undefined && values.length <= MOST_LISTED) return byListing(values);
  const scale = denominator ?? GRID / size;
  return byConvolution(values.map((value) => Math.sign(value) * Math.round(Math.abs(value) * scale)));
}

/** Holm's correction, in the order given. */
export function holm(ps: readonly number[]): number[] {
  const adjusted = [...ps];
  let highest = 0;
  const ascending = ps.map((p, index) => ({ p, index })).sort((a, b) => a.p - b.p);
  for (const [rank, { p, index }] of ascending.entries()) {
    highest = Math.max(highest, Math.min(1, p * (ps.length - rank)));
    adjusted[index] = highest;
  }
  return adjusted;
}

/** The p of this many scenarios that all differ the same way. */
export function smallestP(scenarios: number): number {
  return Math.min(1, 2 ** (1 - scenarios));
}

/** How many scenarios must differ, all the same way, for one of this many contrasts to be conclusive. */
export function fewestDiffering(contrasts: number): number {
  return Math.ceil(1 + Math.log2(contrasts / ALPHA));
}

/** Roughly how many scenarios would show differences like these four times in five. `null` if they cancel out. */
export function scenariosNeeded(differences: readonly number[], contrasts: number): number | null {
  const effect = mean(differences);
  if (!(Math.abs(effect) > TIE)) return null;
  const quantiles = normalQuantile(1 - ALPHA / contrasts / 2) + normalQuantile(POWER);
  const byPower = (quantiles ** 2 * mean(differences.map((value) => value ** 2))) / effect ** 2;
  const differing = mean(differences.map((value) => Number(Math.abs(value) > TIE)));
  return Math.ceil(Math.max(byPower, fewestDiffering(contrasts) / differing, differences.length + 1));
}

/** The least whole number, up to `most`, that makes all the values whole. */
function commonDenominator(values: readonly number[], most: number): number | undefined {
  const limit = Math.min(most, GRID);
  let denominator = 1;
  for (const value of values) {
    const step = denominator;
    while (denominator <= limit && !isWhole(value * denominator, 1e-12 * denominator)) denominator += step;
  }
  return denominator <= limit ? denominator : undefined;
}

function isWhole(value: number, tolerance: number): boolean {
  return Math.abs(value - Math.round(value)) <= tolerance;
}

function byListing(values: readonly number[]): number {
  const sums = values.reduce((all, value) => all.flatMap((total) => [total + value, total - value]), [0]);
  const observed = Math.abs(sum(values)) - TIE;
  return sums.filter((total) => Math.abs(total) >= observed).length / sums.length;
}

/** `chances[n]` is the chance that the values given a plus sign add up to `n`. One tail is enough, by symmetry. */
function byConvolution(values: readonly number[]): number {
  const tail = (sum(values.map(Math.abs)) - Math.abs(sum(values))) / 2;
  const chances = new Float64Array(tail + 1);
  chances[0] = 1;
  for (const size of values.map(Math.abs)) {
    for (let n = tail; n >= 0; n--) {
      const withPlus = n >= size ? (chances[n - size] ?? 0) : 0;
      chances[n] = ((chances[n] ?? 0) + withPlus) / 2;
    }
  }
  return Math.min(1, 2 * chances.reduce((total, chance) => total + chance));
}
