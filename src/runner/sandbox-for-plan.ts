import type { Logger } from "../base/logger.js";
import { chooseSandbox, type Sandbox, sandboxWarning } from "../exec/sandbox/sandbox.js";
import type { RunRequest } from "../plan/request.js";
import type { RunPlan } from "../plan/run-plan.js";
import { editorModelOf, hasOwnSettings, isScripted } from "../schema/job.js";

/** Only the scripted model on bundled scenarios may run where no sandbox works, as it runs patchbench's own code. */
export async function sandboxForPlan(plan: RunPlan, request: RunRequest, logger: Logger): Promise<Sandbox> {
  const models = [...plan.models, ...plan.arms.flatMap((arm) => editorModelOf(arm) ?? [])];
  const onlyBundledCode = plan.onlyBundledScenarios && models.every(isScripted) && !plan.arms.some(hasOwnSettings);
  const sandbox = await chooseSandbox(request.sandbox ?? "auto", { onlyBundledCode });
  const warning = sandboxWarning(sandbox);
  if (warning) logger.warn(warning);
  return sandbox;
}
