import { deferredLogger, type Logger } from "./base/logger.js";
import type { RunRequest } from "./plan/request.js";
import { resumedFolder } from "./plan/run-folder.js";
import { amendPlan, firstPendingJobs, planRun, type RunPlan } from "./plan/run-plan.js";
import { Budget, type Stop } from "./runner/budget.js";
import type { Dispatcher } from "./runner/dispatcher.js";
import { LocalDispatcher } from "./runner/local-dispatcher.js";
import { ModelServers } from "./runner/model-servers.js";
import { isOwnRun } from "./runner/origin.js";
import { withoutInvalidScenarios } from "./runner/preflight.js";
import { createRunFolder, finishRun, startRun, type Watcher } from "./runner/run-folder.js";
import { sandboxForPlan } from "./runner/sandbox-for-plan.js";
import { TrialRunner } from "./runner/trial-runner.js";
import { plannedTrials, type Run } from "./schema/run.js";
import { RunWriter } from "./store/writer.js";

export interface RunResult {
  run: Run;
  stopped?: Stop;
}

/** What `patchbench run` does. */
export async function runTrials(request: RunRequest, watcher: Watcher): Promise<RunResult> {
  const opened: { close(): void | Promise<void> }[] = [];
  const keepOpen = <Resource extends (typeof opened)[number]>(resource: Resource): Resource => {
    opened.unshift(resource);
    return resource;
  };
  try {
    // 1. Plan. A resumed run is locked before it is read.
    const folder = resumedFolder(request);
    const resumedWriter = folder === undefined ? undefined : keepOpen(new RunWriter(folder));
    const wanted = await planRun(request, watcher);

    // 2. Check all that can be checked, before anything is written or paid for.
    const { aider, requestTimeout } = request;
    const servers = keepOpen(new ModelServers({ config: wanted.config, logger: watcher, aider, requestTimeout }));
    const dispatcher = keepOpen(await openDispatcher(request, servers, watcher));
    const runner = keepOpen(await openRunner(request, wanted, watcher));
    const valid = await checkServersAndScenarios(wanted, dispatcher, runner, request, watcher);
    await servers.warnOfLikeSamples(valid.models, valid.arms, valid.samples);
    const machines = await dispatcher.prepare(firstPendingJobs(valid), runner);
    const plan = amendPlan(valid, await servers.withPrices(valid, request.maxCost));

    // 3. Store the plan, which makes the folder a run.
    const writer = resumedWriter ?? keepOpen(createRunFolder(plan.folder));
    const { manifest, log } = startRun(writer, plan, machines, watcher);

    // 4. Run the trials that are missing. Each goes through `runTrial`, in runner/run-trial.ts.
    const budget = new Budget(request, () => log.spent);
    await dispatcher.run({ plan, manifest, writer, log, runner, budget });
    budget.close();

    // 5. Write the report.
    const run = await finishRun(writer, watcher);
    const unfinished = log.verdicts().size < plannedTrials(manifest);
    return { run, stopped: unfinished ? budget.stopped : undefined };
  } finally {
    for (const resource of opened) await resource.close();
  }
}

async function openDispatcher(request: RunRequest, servers: ModelServers, logger: Logger): Promise<Dispatcher> {
  if (request.queue === undefined) return new LocalDispatcher(request, servers, logger);
  // Without --queue, Redis's libraries are not even loaded.
  const { queueDispatcher } = await import("./queue/dispatcher.js");
  return queueDispatcher(request.queue, request, logger);
}

/** Both take seconds, so they run side by side. A server that fails is reported at once, and alone. */
async function checkServersAndScenarios(
  plan: RunPlan,
  dispatcher: Dispatcher,
  runner: TrialRunner,
  { skipInvalid = false }: RunRequest,
  logger: Logger,
): Promise<RunPlan> {
  const serversChecked = dispatcher.checkServers(firstPendingJobs(plan));
  const validPlan = withoutInvalidScenarios(plan, runner, skipInvalid, deferredLogger(logger, serversChecked));
  // Its error is thrown below, unless a server's comes first.
  validPlan.catch(() => {});
  await serversChecked;
  return validPlan;
}

async function openRunner(request: RunRequest, plan: RunPlan, logger: Logger): Promise<TrialRunner> {
  const earlierRuns = [plan.resumed, plan.from?.manifest].filter((manifest) => manifest !== undefined);
  return new TrialRunner({
    sandbox: await sandboxForPlan(plan, request, logger),
    blobs: plan.blobs,
    logger,
    aider: request.aider,
    cold: request.cold,
    allowSetup: request.allowSetup === true || earlierRuns.every(isOwnRun),
  });
}
