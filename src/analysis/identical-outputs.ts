import { groupBy, keyOf, pairsOf } from "./grouping.js";
import type { TrialRow } from "./rows.js";

/** How often two prompts led to the very same files, for the same scenario and sample. */
export interface IdenticalOutputs {
  model: string;
  arm: string;
  prompts: [string, string];
  identical: number;
  pairs: number;
}

/** Trials that changed nothing are left out: two lost edits are no sign that the prompts agree. */
export function identicalOutputs(rows: readonly TrialRow[]): IdenticalOutputs[] {
  const changing = rows.filter((row) => row.verdict !== "error" && row.filesHash !== undefined);
  const results = new Map<string, IdenticalOutputs>();
  for (const alike of groupBy(changing, (row) => keyOf(row.model, row.arm, row.scenario, row.sample)).values()) {
    for (const [a, b] of pairsOf(alike.sort((x, y) => (x.prompt < y.prompt ? 1 : -1)))) {
      const { model, arm } = a;
      const key = keyOf(model, arm, a.prompt, b.prompt);
      const result = results.get(key) ?? { model, arm, prompts: [a.prompt, b.prompt], identical: 0, pairs: 0 };
      result.pairs++;
      if (a.filesHash === b.filesHash) result.identical++;
      results.set(key, result);
    }
  }
  return [...results.values()];
}
