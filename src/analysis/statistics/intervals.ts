import { normalQuantile, tQuantile } from "./quantiles.js";
import { mean, sampleVariance, sum } from "./samples.js";

/** Every interval is at 95%. */
export interface Interval {
  low: number;
  high: number;
}

/** The samples of one scenario. */
export interface Cluster {
  passed: number;
  total: number;
}

/**
 * For the mean of the scenarios' pass rates. Samples of one scenario tend to agree, so this is Wilson's
 * interval at an effective size: 10 scenarios of 3 samples count as 10 trials if the samples always agree, and as up to
 * 30 the less they do. `null` for a single scenario.
 */
export function rateInterval(clusters: readonly Cluster[]): Interval | null {
  const count = clusters.length;
  if (count < 2) return null;
  const rates = clusters.map(({ passed, total }) => passed / total);
  const rate = mean(rates);
  const sizeIfIndependent = count ** 2 / sum(clusters.map(({ total }) => 1 / total));
  const sizeFromSpread = rate === 0 || rate === 1 ? count : (rate * (1 - rate)) / (sampleVariance(rates) / count);
  const effectiveSize = Math.min(sizeIfIndependent, Math.max(count, sizeFromSpread));
  return wilson(rate, effectiveSize, tQuantile(count - 1));
}

/** Wilson's interval for a rate over `n` independent trials. */
export function wilson(rate: number, n: number, quantile = normalQuantile(0.975)): Interval {
  const pull = quantile ** 2 / n;
  const centre = (rate + pull / 2) / (1 + pull);
  const half = (quantile * Math.sqrt((rate * (1 - rate) + pull / 4) / n)) / (1 + pull);
  return { low: rate === 0 ? 0 : centre - half, high: rate === 1 ? 1 : centre + half };
}

/**
 * For the mean of the scenarios' differences, each within ±`scale`. One imagined scenario, half at each extreme, keeps
 * the interval from collapsing when the real ones agree. `null` for a single scenario.
 */
export function differenceInterval(differences: readonly number[], scale = 1): Interval | null {
  const count = differences.length;
  if (count < 2) return null;
  const weight = count + 1;
  const centre = sum(differences) / weight;
  const variance = (sum(differences.map((value) => value ** 2)) + scale ** 2 - weight * centre ** 2) / count;
  const half = tQuantile(count - 1) * Math.sqrt(variance / weight);
  return { low: Math.max(-scale, centre - half), high: Math.min(scale, centre + half) };
}

/** Newcombe's interval for the difference between two sets of independent passes (1) and failures (0). */
export function proportionsInterval(a: readonly number[], b: readonly number[]): Interval {
  const rateA = mean(a);
  const rateB = mean(b);
  const ofA = wilson(rateA, a.length);
  const ofB = wilson(rateB, b.length);
  return {
    low: rateA - rateB - Math.hypot(rateA - ofA.low, ofB.high - rateB),
    high: rateA - rateB + Math.hypot(ofA.high - rateA, rateB - ofB.low),
  };
}

/** Welch's interval for the difference between two means. `null` where the samples show no spread to go by. */
export function meansInterval(a: readonly number[], b: readonly number[]): Interval | null {
  if (a.length < 2 || b.length < 2) return null;
  const ofA = sampleVariance(a) / a.length;
  const ofB = sampleVariance(b) / b.length;
  if (ofA + ofB < 1e-20) return null;
  const df = (ofA + ofB) ** 2 / (ofA ** 2 / (a.length - 1) + ofB ** 2 / (b.length - 1));
  const half = tQuantile(df) * Math.sqrt(ofA + ofB);
  return { low: mean(a) - mean(b) - half, high: mean(a) - mean(b) + half };
}
