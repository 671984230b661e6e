import { UserError } from "../base/errors.js";
import { findScenarios } from "../scenario/find.js";
import type { Manifest } from "../schema/run.js";
import { distinct } from "./grouping.js";

/** The words that have `run` take more scenarios than a run had, and what to say where there are too few. */
export interface MoreScenarios {
  words: string[];
  shortfall?: string;
}

/** Where a user's own suites are looked for. */
const OWN_SCENARIOS = "./scenarios";

/** Takes `wanted` scenarios, or else all, from the run's own suites. */
export function moreScenarios(manifest: Manifest, wanted: number | null): MoreScenarios {
  const suites = distinct(manifest.scenarios.map(({ suite }) => suite));
  const theSuitesHave = suites.length === 1 ? `the suite ${suites[0]} has` : `the suites ${suites.join(", ")} have`;
  const available = countScenarios(suites);
  if (available === undefined) return { words: [OWN_SCENARIOS], shortfall: `put them in ${OWN_SCENARIOS}` };
  if (available <= manifest.scenarios.length) {
    return {
      words: [...suites, OWN_SCENARIOS],
      shortfall: `${theSuitesHave} no more, so add your own in ${OWN_SCENARIOS}`,
    };
  }
  if (wanted === null) return { words: suites };
  if (wanted <= available) return { words: [...suites, "--limit", String(wanted)] };
  return { words: suites, shortfall: `${theSuitesHave} ${available} to start with` };
}

/** `undefined` where a suite cannot be found by its name. */
function countScenarios(suites: readonly string[]): number | undefined {
  try {
    return findScenarios(suites).length;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
