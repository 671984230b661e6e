import jStat from "jstat";

/** The 97.5% quantile of Student's t, for any degrees of freedom from 1, whole or not. */
export function tQuantile(degreesOfFreedom: number): number {
  const { inv, cdf, pdf } = jStat.studentt;
  const estimate = inv(0.975, degreesOfFreedom);
  // The library stops at seven digits. One step of Newton's method adds one or two.
  return estimate - (cdf(estimate, degreesOfFreedom) - 0.975) / pdf(estimate, degreesOfFreedom);
}

export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}
