import { mean, sum } from "./samples.js";

export const ALPHA = 0.05;

/** Smaller differences are rounding errors. */
export const TIE = 1e-9;

/** The largest sum of whole numbers that is convolved. */
const GRID = 200_000;

/** The two-sided sign-flip test: the share of all choices of sign whose sum is at least as far from 0 as this one. */
export function signFlipP(differences: readonly number[]): number {
  const values = differences.filter((value) => Math.abs(value) > TIE);
  const size = sum(values.map(Math.abs));
  if (values.length === 0) return 1;
  const denominator = commonDenominator(values, GRID / size);
  if (denominator === undefined && values.length <= 18) return byListing(values);
  return byConvolution(
    values.map((value) => Math.sign(value) * Math.round(Math.abs(value) * (denominator ?? GRID / size))),
  );
}

/** Holm's correction, in the order given. */
export function holm(ps: readonly number[]): number[] {
  const adjusted = [...ps];
  let highest = 0;
  for (const [rank, [index, p]] of [...ps.entries()].sort((x, y) => x[1] - y[1]).entries()) {
    highest = Math.max(highest, Math.min(1, p * (ps.length - rank)));
    adjusted[index] = highest;
  }
  return adjusted;
}

/** How many scenarios must differ, all the same way, for one of this many contrasts to be conclusive. */
export function fewestDiffering(contrasts: number): number {
  return Math.ceil(1 + Math.log2(contrasts / ALPHA));
}

/** Roughly how many scenarios would show differences like these four times in five. `null` if they cancel out. */
export function scenariosNeeded(differences: readonly number[], contrasts: number): number | null {
  const effect = mean(differences);
  if (!(Math.abs(effect) > TIE)) return null;
  const level = ALPHA / contrasts;
  // An approximation of the two-sided normal quantile, within 2% for levels from 0.05 to 0.0001.
  const quantile = Math.sqrt(-2 * Math.log(level) - Math.log(-Math.PI * Math.log(level)));
  const byPower = ((quantile + 0.8416) ** 2 * mean(differences.map((value) => value ** 2))) / effect ** 2;
  const differing = mean(differences.map((value) => Number(Math.abs(value) > TIE)));
  return Math.ceil(Math.max(byPower, fewestDiffering(contrasts) / differing, differences.length + 1));
}

function commonDenominator(values: readonly number[], most: number): number | undefined {
  let denominator = 1;
  for (const value of values) {
    const step = denominator;
    while (
      denominator <= most &&
      Math.abs(value * denominator - Math.round(value * denominator)) > 1e-12 * denominator
    ) {
      denominator += step;
      if (denominator > GRID) return undefined;
    }
  }
  return denominator <= most ? denominator : undefined;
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
    for (let n = tail; n >= 0; n--) chances[n] = ((chances[n] ?? 0) + (n >= size ? (chances[n - size] ?? 0) : 0)) / 2;
  }
  return Math.min(1, 2 * chances.reduce((total, chance) => total + chance));
}
