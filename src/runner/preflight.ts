import PQueue from "p-queue";
import { validateBasics } from "../author/validate.js";
import { UserError, withoutPaths } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { count } from "../base/plain-text.js";
import { provideTools } from "../exec/tools.js";
import { EndpointError } from "../model/types.js";
import { amendPlan, firstPendingJobs, type RunPlan } from "../plan/run-plan.js";
import { hasOwnSettings, isBaseline, type Job, type Model } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import { textSource } from "../trial/text-source.js";
import type { ModelServers } from "./model-servers.js";
import type { TrialRunner } from "./trial-runner.js";

const MOST_LISTED = 5;

/** The names of the models whose servers fail now. If all do, the run does not start. */
export async function findFailingModels(models: Model[], servers: ModelServers, logger: Logger): Promise<Set<string>> {
  const check = async (model: Model): Promise<{ name: string; problem: string }[]> => {
    try {
      await servers.check(model);
      return [];
    } catch (error) {
      if (error instanceof EndpointError) return [{ name: model.name, problem: error.message }];
      throw error;
    }
  };
  const failing = (await Promise.all(models.map(check))).flat();
  if (failing.length > 0 && failing.length === models.length) {
    throw new UserError([...new Set(failing.map(({ problem }) => problem))].join("\n"));
  }
  for (const { name, problem } of failing) logger.warn(`${name} is set aside, and will be tried last: ${problem}`);
  return new Set(failing.map(({ name }) => name));
}

/** The plan without its invalid scenarios. Unless they may be skipped, the run stops here. */
export async function withoutInvalidScenarios(
  plan: RunPlan,
  runner: TrialRunner,
  maySkip: boolean,
  logger: Logger,
): Promise<RunPlan> {
  const pending = new Set(firstPendingJobs(plan).map(({ scenario }) => scenario.blob));
  const toCheck = plan.scenarios.filter(({ blob }) => pending.has(blob));
  const invalid = await findInvalidScenarios(toCheck, runner, logger);
  if (invalid.length > 0 && !maySkip) throw new UserError(describeInvalid(invalid));

  const skippedNow = [...plan.skipped, ...invalid];
  for (const { scenario, problems } of skippedNow) logger.warn(`${scenario} is left out: ${problems.join(" ")}`);
  const scenarios = plan.scenarios.filter((each) => !invalid.some(({ scenario }) => scenario === scenarioId(each)));
  if (scenarios.length === 0) throw new UserError("No valid scenario is left to run.");

  const decidedNow = new Set([...scenarios.map(scenarioId), ...skippedNow.map(({ scenario }) => scenario)]);
  const skippedEarlier = plan.resumed?.skipped.filter(({ scenario }) => !decidedNow.has(scenario)) ?? [];
  const stored = skippedNow.map(({ scenario, problems }) => ({ scenario, problems: problems.map(withoutPaths) }));
  return amendPlan(plan, { scenarios, skipped: [...skippedEarlier, ...stored] });
}

/** The scenarios that cannot tell a right answer from a wrong one on this machine. */
export async function findInvalidScenarios(
  scenarios: Manifest["scenarios"],
  runner: TrialRunner,
  logger: Logger,
  validate = validateBasics,
): Promise<Manifest["skipped"]> {
  const programs = new Set<string>();
  for (const { blob, prompts } of scenarios) {
    const used = runner.tools(blob).scenario.prompts.filter(({ name }) => prompts.includes(name));
    for (const program of used.flatMap(({ needs }) => needs)) programs.add(program);
  }
  await provideTools([...programs], logger.note);
  if (scenarios.length > 0) logger.note(`Checking ${count(scenarios.length, "scenario")}.`);
  const checked = await new PQueue({ concurrency: 4 }).addAll(
    scenarios.map((scenario) => async () => ({
      scenario: scenarioId(scenario),
      problems: await validate(runner.tools(scenario.blob)),
    })),
  );
  return checked.filter(({ problems }) => problems.length > 0);
}

/** Starts the tool once, with no model, in each arm that has settings of the user's, to see that it takes them. */
export async function checkArms(jobs: Job[], runner: TrialRunner, ownProgram: boolean): Promise<void> {
  const onePerArm = new Map(jobs.map((job) => [job.arm.name, job]));
  for (const job of onePerArm.values()) {
    if (isBaseline(job.arm) || !(ownProgram || hasOwnSettings(job.arm))) continue;
    const noChange = textSource(() => "Nothing to change.");
    const { error } = await runner.record({ ...job, tries: 1 }, noChange);
    if (error)
      throw new UserError(`Aider does not start with the settings of the arm ${job.arm.name}. ${error.message}`);
  }
}

function describeInvalid(invalid: Manifest["skipped"]): string {
  const lines = invalid.slice(0, MOST_LISTED).map(({ scenario, problems }) => `${scenario}: ${problems.join(" ")}`);
  if (invalid.length > MOST_LISTED) lines.push(`… and ${invalid.length - MOST_LISTED} more.`);
  lines.push("No model was called. Mend the scenario, or leave it out with --skip-invalid.");
  return lines.join("\n");
}
