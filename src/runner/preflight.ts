import PQueue from "p-queue";
import { validateBasics } from "../author/validate.js";
import { UserError } from "../base/errors.js";
import { count } from "../base/plain-text.js";
import { provideTools } from "../exec/tools.js";
import type { Endpoint } from "../model/endpoint.js";
import { checkEndpoint } from "../model/probe.js";
import { EndpointError } from "../model/types.js";
import type { Logger } from "../plan/request.js";
import type { Job, Model } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import { textSource } from "../trial/text-source.js";
import type { TrialRunner } from "./trial-runner.js";

/** The names of the models whose endpoints fail now. If all do, the run does not start. */
export async function checkEndpoints(
  models: Model[],
  endpointOf: (model: Model) => Endpoint,
  voice: Logger,
): Promise<Set<string>> {
  const endpoints = models.map(endpointOf);
  const checked = await Promise.all(
    models.map(async (model, index) => {
      try {
        await checkEndpoint(model, endpoints[index] as Endpoint);
        return [];
      } catch (error) {
        if (error instanceof EndpointError) return [{ name: model.name, message: error.message }];
        throw error;
      }
    }),
  );
  const failing = checked.flat();
  if (failing.length > 0 && failing.length === models.length)
    throw new UserError([...new Set(failing.map(({ message }) => message))].join("\n"));
  for (const { name, message } of failing) voice.warn(`${name} is set aside, and will be tried last: ${message}`);
  return new Set(failing.map(({ name }) => name));
}

/** The scenarios that cannot tell a right answer from a wrong one. Unless they may be skipped, the run stops here. */
export async function findInvalid(
  scenarios: Manifest["scenarios"],
  bench: TrialRunner,
  skip: boolean,
  voice: Logger,
): Promise<Manifest["skipped"]> {
  const needs = scenarios.flatMap(({ blob, prompts }) =>
    bench.tools(blob).scenario.prompts.flatMap(({ name, needs: tools }) => (prompts.includes(name) ? tools : [])),
  );
  await provideTools([...new Set(needs)], voice.note);
  if (scenarios.length > 0) voice.note(`Checking ${count(scenarios.length, "scenario")}.`);
  const checked = await new PQueue({ concurrency: 4 }).addAll(
    scenarios.map((scenario) => async () => ({
      scenario: scenarioId(scenario),
      problems: await validateBasics(bench.tools(scenario.blob)),
    })),
  );
  const invalid = checked.filter(({ problems }) => problems.length > 0);
  if (skip || invalid.length === 0) return invalid;
  const listed = invalid.slice(0, 5).map(({ scenario, problems }) => `${scenario}: ${problems.join(" ")}`);
  const more = invalid.length > 5 ? [`… and ${invalid.length - 5} more.`] : [];
  throw new UserError(
    [...listed, ...more, "No model was called. Mend the scenario, or leave it out with --skip-invalid."].join("\n"),
  );
}

/** Starts Aider once in each arm that has settings of the user's, with no model, to see that it takes them. */
export async function checkArms(jobs: Job[], bench: TrialRunner, ownAider: boolean): Promise<void> {
  for (const job of new Map(jobs.map((each) => [each.arm.name, each])).values()) {
    const { arm } = job;
    if (
      arm.tool !== "aider" ||
      !(ownAider || arm.args.length + arm.modelSettings.length + Object.keys(arm.config).length > 0)
    )
      continue;
    const { error } = await bench.record(
      { ...job, tries: 1 },
      textSource(() => "Nothing to change."),
    );
    if (error) throw new UserError(`Aider does not start with the settings of the arm ${arm.name}. ${error.message}`);
  }
}
