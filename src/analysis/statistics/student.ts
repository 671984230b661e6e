const quantiles = new Map<number, number>();

/** The 97.5% quantile of Student's t, for any degrees of freedom from 1, whole or not. */
export function tQuantile(df: number): number {
  const known = quantiles.get(df);
  if (known !== undefined) return known;
  // With t = √df · tan(angle), the density is a smooth function on a finite range: cos(angle)^(df − 1).
  // Beyond 12 standard deviations it is too small to count, and leaving that out keeps the steps fine for a large df.
  const end = Math.min(Math.PI / 2, 12 / Math.sqrt(df));
  const target = 0.95 * area(df, end);
  let angle = 0;
  // Newton's method comes up from below without overshooting, since the density only falls.
  for (let step = 0; step < 50; step++) {
    const change = (target - area(df, angle)) / Math.cos(angle) ** (df - 1);
    angle += change;
    if (Math.abs(change) < 1e-14) break;
  }
  const quantile = Math.sqrt(df) * Math.tan(angle);
  quantiles.set(df, quantile);
  return quantile;
}

/** Simpson's rule. */
function area(df: number, end: number): number {
  const steps = 1000;
  let sum = 0;
  for (let step = 0; step <= steps; step++) {
    const weight = step === 0 || step === steps ? 1 : 2 + 2 * (step % 2);
    sum += weight * Math.abs(Math.cos((end * step) / steps)) ** (df - 1);
  }
  return (sum * end) / steps / 3;
}
