import { validateBasics, validateReference } from "../author/validate.js";
import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { chooseSandbox, type SandboxMode } from "../exec/sandbox/sandbox.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import { readScenario } from "../store/scenarios.js";
import { isOwnRun } from "./origin.js";
import { findInvalidScenarios } from "./preflight.js";
import { TrialRunner } from "./trial-runner.js";

/** The flags of a command that executes a saved run's commands. */
export interface SavedRunRequest {
  sandbox?: SandboxMode;
  allowSetup?: boolean;
  aider?: string;
  cold?: boolean;
}

/** A trial, and the blob of the scenario whose tests are to judge it. */
export interface ScenarioUse {
  job: Job;
  scenario: string;
}

/** Refuses, before any trial, scenarios that need a setup that is not allowed, or whose tests do not work here. */
export async function runnerForSavedRun(
  run: { manifest: Manifest; blobs: Blobs },
  uses: Iterable<ScenarioUse>,
  request: SavedRunRequest,
  logger: Logger,
): Promise<TrialRunner> {
  const { manifest, blobs } = run;
  const sandbox = await chooseSandbox(request.sandbox ?? "auto");
  const scenarios = scenariosOf(uses);
  // The user has run the setup commands of their own run before.
  const allowSetup = request.allowSetup === true || isOwnRun(manifest);
  if (!allowSetup) refuseSetups(scenarios, blobs);
  const runner = new TrialRunner({ sandbox, blobs, logger, allowSetup, aider: request.aider, cold: request.cold });
  // Aider's benchmark has refactoring exercises, whose starting code passes.
  const validate = manifest.imported ? validateReference : validateBasics;
  const [invalid] = await findInvalidScenarios(scenarios, runner, logger, validate);
  if (invalid) throw new UserError(`${invalid.scenario} cannot judge trials here: ${invalid.problems.join(" ")}`);
  return runner;
}

function scenariosOf(uses: Iterable<ScenarioUse>): Manifest["scenarios"] {
  const byBlob = new Map<string, Manifest["scenarios"][number]>();
  for (const { job, scenario: blob } of uses) {
    const prompts = new Set(byBlob.get(blob)?.prompts).add(job.prompt);
    byBlob.set(blob, { ...job.scenario, blob, prompts: [...prompts] });
  }
  return [...byBlob.values()];
}

function refuseSetups(scenarios: Manifest["scenarios"], blobs: Blobs): void {
  for (const { blob } of scenarios) {
    const scenario = readScenario(blobs, blob);
    if (!scenario.setup) continue;
    throw new UserError(
      `This run was made elsewhere, and ${scenarioId(scenario)} has a setup command, which runs with the network: ${scenario.setup.command}\nAdd --allow-setup to run it.`,
    );
  }
}
