export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function sampleVariance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

/** `null` for fewer than two values. */
export function sampleSd(values: readonly number[]): number | null {
  return values.length < 2 ? null : Math.sqrt(sampleVariance(values));
}

/** The share of pairs in which `a` is higher, less the share in which `b` is. */
export function cliffsDelta(a: readonly number[], b: readonly number[]): number {
  const sorted = b.toSorted((x, y) => x - y);
  let below = 0;
  let notAbove = 0;
  let balance = 0;
  for (const value of a.toSorted((x, y) => x - y)) {
    while ((sorted[below] ?? Infinity) < value) below++;
    while ((sorted[notAbove] ?? Infinity) <= value) notAbove++;
    balance += below - (sorted.length - notAbove);
  }
  return balance / (a.length * b.length);
}

/** The chance that all of `k` samples, drawn without replacement from `n`, are among the `c` that passed. */
export function allPassAtK(n: number, c: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, c - drawn) / (n - drawn);
  return chance;
}

/** The chance that at least one of them is. */
export function passAtK(n: number, c: number, k: number): number {
  return 1 - allPassAtK(n, n - c, k);
}
