import type { Scenario } from "../../schema/scenario.js";
import type { ScoringTools } from "./scorer.js";

/** Makes a function remember its result for each scenario, for as long as that scenario is in use. */
export function oncePerScenario<Result>(compute: (tools: ScoringTools) => Result): (tools: ScoringTools) => Result {
  const known = new WeakMap<Scenario, Result>();
  return (tools) => {
    const result = known.get(tools.scenario) ?? compute(tools);
    known.set(tools.scenario, result);
    return result;
  };
}
