import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "../base/logger.js";
import type { RunRequest } from "../plan/request.js";
import { pendingJobs } from "../plan/run-plan.js";
import type { Dispatcher, StartedRun } from "../runner/dispatcher.js";
import type { ToolVersions } from "../tools/toolbox.js";
import { asUserError, connect } from "./connection.js";
import { Coordinator, type CoordinatorOptions, LAST_LOOK_MS } from "./coordinator.js";

/** Has workers run the trials. It starts by connecting to Redis. */
export async function queueDispatcher(url: string, request: RunRequest, logger: Logger): Promise<Dispatcher> {
  const connection = await connect(url, logger);
  let tools: ToolVersions = {};
  return {
    // Each worker checks its own servers.
    async checkServers() {},
    async prepare(jobs, runner) {
      // Workers need the versions that a local run would use. They say with each trial whether it was confined.
      tools = await runner.toolbox.versions(jobs.map(({ arm }) => arm));
      return { tools, sandboxed: true };
    },
    async run(run) {
      warnOfWorkerFlags(request, logger);
      await scoreLeftovers(run);
      await coordinate({ ...run, connection, request, tools, logger });
    },
    close: connection.close,
  };
}

function warnOfWorkerFlags({ jobs, cold, requestTimeout }: RunRequest, logger: Logger): void {
  const given = { "-j": jobs, "--cold": cold, "--request-timeout": requestTimeout };
  for (const [flag, value] of Object.entries(given)) {
    if (value) logger.warn(`With --queue, give ${flag} to each worker.`);
  }
}

/** A stopped run may have recorded trials that it had no time to score. They need no worker. */
async function scoreLeftovers({ plan, log, runner }: StartedRun): Promise<void> {
  for (const job of plan.models.flatMap((model) => [...pendingJobs(plan, model)])) {
    const recording = log.unscored(job);
    if (recording) log.addScoring({ recording, scoring: await runner.score(recording) });
  }
}

async function coordinate(options: CoordinatorOptions): Promise<void> {
  const coordinator = new Coordinator(options);
  const { signal } = options.budget.begin();
  try {
    const following = coordinator.follow(signal);
    // The time limit holds even while Redis does not answer.
    await Promise.race([following, once(signal, "abort")]);
    const withdrawn = following.then(() => coordinator.withdraw());
    await Promise.race([withdrawn, sleep(LAST_LOOK_MS, undefined, { ref: false })]);
  } catch (error) {
    throw asUserError(error, options.connection);
  } finally {
    await coordinator.close();
  }
}
