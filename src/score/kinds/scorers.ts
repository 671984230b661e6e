import type { Kind } from "../../schema/scenario.js";
import { codeScorer } from "./code/scorer.js";
import type { Scorer } from "./scorer.js";

const SCORERS: Record<Kind, () => Promise<Scorer>> = {
  code: async () => codeScorer,
  table: async () => (await import("./table/scorer.js")).tableScorer,
  contract: async () => (await import("./contract/scorer.js")).contractScorer,
  reconcile: async () => (await import("./reconcile/scorer.js")).reconcileScorer,
};

/** Each kind's scorer is loaded when a scenario needs it. */
export function scorerFor(kind: Kind): Promise<Scorer> {
  return SCORERS[kind]();
}
