import { fewestDiffering } from "../analysis/statistics/significance.js";
import { tooFewScenarios } from "../analysis/too-few-scenarios.js";
import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import type { Blobs } from "../schema/blobs.js";
import type { Arm } from "../schema/job.js";
import { type Scenario, scenarioId } from "../schema/scenario.js";
import { readScenario } from "../store/scenarios.js";
import type { Plan } from "./plan.js";

/** Refuses a plan that cannot be run, and warns of one that will not show what the user may expect. */
export function checkPlan(plan: Plan, blobs: Blobs, logger: Logger): void {
  const scenarios = plan.scenarios.map(({ blob }) => readScenario(blobs, blob));
  refuseClashingDocuments(scenarios, plan.arms);
  if (plan.testLoop) warnOfMissingVisibleTests(scenarios, logger);
  const comparesPrompts = plan.scenarios.some(({ prompts }) => prompts.length > 1);
  if (comparesPrompts && scenarios.length < fewestDiffering(1)) logger.warn(tooFewScenarios(scenarios.length));
}

function refuseClashingDocuments(scenarios: Scenario[], arms: Arm[]): void {
  for (const name of new Set(arms.flatMap((arm) => Object.keys(arm.documents)))) {
    const clash = scenarios.find((scenario) => showsFile(scenario, name));
    if (!clash) continue;
    throw new UserError(`${scenarioId(clash)} already shows a file named ${name}. Rename the document that you added.`);
  }
}

function showsFile({ prompts, read }: Scenario, name: string): boolean {
  if (read.includes(name)) return true;
  return prompts.some(({ documents, steps }) => documents[name] || steps.some(({ edit }) => edit.includes(name)));
}

function warnOfMissingVisibleTests(scenarios: Scenario[], logger: Logger): void {
  const untested = scenarios.filter(({ test }) => !test.visible).map(scenarioId);
  if (untested.length === 0) return;
  const listed = untested.slice(0, 5).join(", ") + (untested.length > 5 ? " and others" : "");
  logger.warn(`--test-loop does nothing where a scenario has no test.visible: ${listed}.`);
}
