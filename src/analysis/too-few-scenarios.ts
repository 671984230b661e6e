import { count } from "../base/plain-text.js";
import { fewestDiffering, smallestP } from "./statistics/significance.js";

/** The caveat for a comparison that no result could make conclusive. */
export function tooFewScenarios(scenarios: number): string {
  return (
    `${count(scenarios, "scenario")} can never give p below ${smallestP(scenarios)}; it takes ${fewestDiffering(1)} to get below 0.05. ` +
    "An interval beside one scenario, or a tier of one, is over its own samples and speaks of it alone."
  );
}
