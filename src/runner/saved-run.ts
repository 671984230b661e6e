import { UserError } from "../base/errors.js";
import { chooseSandbox, type Sandbox, type SandboxMode, sandboxWarning } from "../exec/sandbox/sandbox.js";
import type { Logger } from "../plan/request.js";
import type { Recording } from "../schema/recording.js";
import type { Manifest } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import { checkTrust } from "./origin.js";
import { findInvalid } from "./preflight.js";
import type { TrialRunner } from "./trial-runner.js";

/** What a command that executes a saved run's commands is allowed. */
export interface Permissions {
  sandbox?: SandboxMode;
  allowSetup?: boolean;
}

/** The sandbox for a saved run's commands. Without one, a run from elsewhere is refused unless the mode is `off`. */
export async function sandboxFor(
  manifest: Manifest,
  { sandbox: mode = "auto" }: Permissions,
  voice: Logger,
): Promise<Sandbox> {
  const sandbox = await chooseSandbox(mode);
  checkTrust(manifest, sandbox, mode);
  const warning = sandboxWarning(sandbox);
  if (warning) voice.warn(warning);
  return sandbox;
}

/** Refuses, before any trial, scenarios that need a setup that is not allowed, or whose tests do not work here. */
export async function checkScenarios(
  uses: Array<{ recording: Recording; scenario: string }>,
  bench: TrialRunner,
  { allowSetup }: Permissions,
  voice: Logger,
): Promise<void> {
  const scenarios = new Map<string, Manifest["scenarios"][number]>();
  for (const { recording, scenario: blob } of uses) {
    const prompts = new Set(scenarios.get(blob)?.prompts).add(recording.job.prompt);
    scenarios.set(blob, { ...recording.job.scenario, blob, prompts: [...prompts] });
  }
  for (const blob of scenarios.keys()) {
    const { scenario } = bench.tools(blob);
    if (!scenario.setup || allowSetup) continue;
    throw new UserError(
      `${scenarioId(scenario)} has a setup command, which runs with the network: ${scenario.setup.command}\nAdd --allow-setup to run it.`,
    );
  }
  const [invalid] = await findInvalid([...scenarios.values()], bench, true, voice);
  if (invalid) throw new UserError(`${invalid.scenario} cannot judge trials here: ${invalid.problems.join(" ")}`);
}
