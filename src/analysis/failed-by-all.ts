import { countEach, distinct, groupBy } from "./grouping.js";
import type { TrialRow } from "./rows.js";

export interface HardScenario {
  scenario: string;
  verdicts: { name: string; count: number }[];
}

/** Scenarios that every model finished a trial of, and that no trial passed. */
export function failedByAll(rows: readonly TrialRow[]): HardScenario[] {
  const models = countModels(rows);
  const finished = rows.filter((row) => row.verdict !== "error");
  return [...groupBy(finished, (row) => row.scenario)]
    .filter(([, tried]) => countModels(tried) === models && tried.every((row) => row.verdict !== "pass"))
    .map(([scenario, tried]) => ({ scenario, verdicts: countEach(tried.map((row) => row.verdict)) }));
}

function countModels(rows: readonly TrialRow[]): number {
  return distinct(rows.map((row) => row.model)).length;
}
