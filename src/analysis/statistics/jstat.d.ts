/** The package has no types of its own. These are the parts in use. */
declare module "jstat" {
  const jStat: {
    normal: { inv(p: number, mean: number, sd: number): number };
    studentt: Record<"inv" | "cdf" | "pdf", (value: number, degreesOfFreedom: number) => number>;
  };
  export default jStat;
}
