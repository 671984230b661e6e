import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import type { Sandbox } from "../exec/sandbox/sandbox.js";
import { type Config, readConfig } from "../plan/config.js";
import type { RunRequest } from "../plan/request.js";
import { ModelServers } from "../runner/model-servers.js";
import { requestLimit } from "../runner/request-limit.js";
import { Scheduler } from "../runner/scheduler.js";
import type { Model } from "../schema/job.js";
import type { Trial } from "../schema/scoring.js";
import { type Admission, considerRun } from "./admission.js";
import { asUserError, connect } from "./connection.js";
import { QueueConsumer } from "./consumer.js";
import type { RunAnnouncement, WorkerStatus } from "./messages.js";
import { RunKeys } from "./run-keys.js";
import { throttledLogger } from "./throttled-logger.js";
import { WorkerRunner } from "./worker-runner.js";

/** What `patchbench worker` is asked for, named after its flags. */
export interface WorkerRequest
  extends Pick<RunRequest, "model" | "config" | "jobs" | "aider" | "cold" | "allowSetup" | "requestTimeout"> {
  queue: string;
}

export interface WorkerWatcher extends Logger {
  finished(trial: Trial): void;
}

const LOOK_MS = 1000;
/** How long a model that could not be served is left to others. */
const PAUSE_MS = 10_000;
/** After so long with no run, the tools are unloaded and the fetched files are removed. */
const IDLE_MS = 300_000;

/** Runs the trials of every run on the queue, until the process ends. */
export async function work(request: WorkerRequest, sandbox: Sandbox, watcher: WorkerWatcher): Promise<never> {
  const config = readConfig(request.config);
  const connection = await connect(request.queue, watcher);
  const worker = new Worker(request, config, sandbox, watcher);
  try {
    await RunKeys.removeAbandoned(connection.redis);
    watcher.note(`The worker ${worker.name} waits for trials at ${connection.address}. Ctrl-C ends it.`);
    for (;;) {
      await worker.visit(await RunKeys.live(connection.redis));
      await sleep(LOOK_MS);
    }
  } catch (error) {
    throw asUserError(error, connection);
  } finally {
    connection.close();
  }
}

class Worker {
  readonly name = `${hostname()}:${process.pid}`;
  readonly #logger: Logger;
  readonly #servers: ModelServers;
  readonly #scheduler: Scheduler;
  /** Each server works on one model at a time. */
  readonly #busyServers = new Set<string>();
  /** By run and model. */
  readonly #pauses = new Map<string, { problem: string; until: number }>();
  #runner: WorkerRunner | undefined;
  /** When a run last took this worker on. */
  #admittedAt: number | undefined;

  constructor(
    private readonly request: WorkerRequest,
    private readonly config: Config,
    private readonly sandbox: Sandbox,
    private readonly watcher: WorkerWatcher,
  ) {
    const { aider, requestTimeout, jobs } = request;
    this.#logger = throttledLogger(watcher);
    this.#servers = new ModelServers({ config, logger: this.#logger, aider, requestTimeout });
    this.#scheduler = new Scheduler(jobs);
  }

  /** Reports to each live run, the oldest first, and gives each free server a model to work on. */
  async visit(live: RunKeys[]): Promise<void> {
    const runs: (Admission & { keys: RunKeys })[] = [];
    for (const keys of live) {
      const run = await considerRun(await keys.announcementText(), this.#openRunner());
      if (run) runs.push({ ...run, keys });
    }
    const refusals: string[] = [];
    for (const run of runs.sort((a, b) => a.createdAt.localeCompare(b.createdAt))) {
      if ("refusal" in run) {
        refusals.push(`This worker is refused by the run ${run.name}. ${run.refusal}`);
        await run.keys.publish({ worker: this.name, refusal: run.refusal, models: [] });
      } else {
        await this.#joinRun(run.keys, run.announcement);
      }
    }
    // One that has served a run stays for the next, whoever else uses the queue.
    if (refusals.length > 0 && this.#admittedAt === undefined) throw new UserError(refusals.join("\n"));
    for (const refusal of refusals) this.#logger.warn(refusal);
    await this.#unloadIfIdle();
  }

  async #joinRun(keys: RunKeys, run: RunAnnouncement): Promise<void> {
    this.#admittedAt = performance.now();
    const own = run.models.filter(({ model }) => this.request.model?.includes(model.name) ?? true);
    if (own.length === 0 && run.models.length > 0) {
      const names = run.models.map(({ model }) => model.name).join(", ");
      this.#logger.note(`The run ${run.name} has trials only for ${names}.`);
    }
    const models: WorkerStatus["models"] = [];
    for (const { model, open } of own) models.push(await this.#offerModel(keys, model, open));
    await keys.publish({ worker: this.name, models });
  }

  /** Starts on the model, if it has trials to take and its server is free. Returns what the run is told of it. */
  async #offerModel(keys: RunKeys, model: Model, hasTrials: boolean): Promise<WorkerStatus["models"][number]> {
    try {
      this.#refuseOtherModel(model);
      const server = await this.#servers.serverOf(model);
      const lanes = requestLimit(model, server, this.request.jobs, this.config.models.get(model.name)?.concurrency);
      const pause = this.#pauses.get(pauseKey(keys, model));
      const paused = pause !== undefined && pause.until > performance.now();
      if (hasTrials && !paused && !this.#busyServers.has(server.origin)) {
        this.#busyServers.add(server.origin);
        void this.#takeTrials(keys, model, lanes)
          .catch((error) => this.#pause(keys, model, messageOf(error)))
          .finally(() => this.#busyServers.delete(server.origin));
      }
      return { name: model.name, lanes, problem: pause?.problem };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.#pause(keys, model, error.message);
      return { name: model.name, lanes: 0, problem: error.message };
    }
  }

  async #takeTrials(keys: RunKeys, model: Model, lanes: number): Promise<void> {
    await this.#servers.check(model);
    this.#pauses.delete(pauseKey(keys, model));
    const runner = this.#openRunner();
    const consumer = new QueueConsumer({
      worker: this.name,
      keys,
      model,
      requestLimit: lanes,
      runner,
      servers: this.#servers,
      finished: this.watcher.finished,
      handedBack: (problem) => this.#warnOfProblem(problem),
    });
    try {
      const problem = (await this.#scheduler.run(consumer, runner)) ?? consumer.problem;
      if (problem !== undefined) this.#pause(keys, model, problem);
    } finally {
      await consumer.close();
    }
  }

  #refuseOtherModel(model: Model): void {
    const id = this.config.models.get(model.name)?.model ?? model.id;
    if (id === model.id) return;
    throw new UserError(`${model.name} is ${model.id} in the run, and ${id} in the worker's patchbench.yaml.`);
  }

  #pause(keys: RunKeys, model: Model, problem: string): void {
    this.#pauses.set(pauseKey(keys, model), { problem, until: performance.now() + PAUSE_MS });
    this.#warnOfProblem(problem);
  }

  #warnOfProblem(problem: string): void {
    this.#logger.warn(`Leaving trials to other workers: ${problem}`);
  }

  #openRunner(): WorkerRunner {
    const { aider, cold, allowSetup = false } = this.request;
    this.#runner ??= new WorkerRunner({ sandbox: this.sandbox, logger: this.#logger, aider, cold, allowSetup });
    return this.#runner;
  }

  async #unloadIfIdle(): Promise<void> {
    if (this.#busyServers.size > 0 || performance.now() - (this.#admittedAt ?? 0) <= IDLE_MS) return;
    await this.#runner?.close();
    this.#runner = undefined;
    this.#pauses.clear();
  }
}

function pauseKey(keys: RunKeys, model: Model): string {
  return `${keys.id} ${model.name}`;
}
