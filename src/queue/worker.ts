import { availableParallelism, hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { messageOf, UserError } from "../base/errors.js";
import type { Sandbox } from "../exec/sandbox/sandbox.js";
import type { Endpoint } from "../model/endpoint.js";
import { checkEndpoint } from "../model/probe.js";
import { type Config, endpointOf, readConfig } from "../plan/config.js";
import type { Logger, RunRequest } from "../plan/request.js";
import { requestLimit } from "../runner/schedule.js";
import type { Model } from "../schema/job.js";
import type { Trial } from "../schema/scoring.js";
import { findAider } from "../tools/aider/install.js";
import { Admission, type Admitted } from "./admission.js";
import { asUserError, connect } from "./connection.js";
import type { Status } from "./messages.js";
import { Shift } from "./shift.js";
import { Space } from "./space.js";
import { sparing } from "./sparing.js";
import { Workshop } from "./workshop.js";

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
const REST_MS = 10_000;
/** After so long with no run, Aider is unloaded and the fetched files are removed. */
const IDLE_MS = 300_000;

/** Runs the trials of every run on the queue, until the process ends. */
export async function work(request: WorkerRequest, sandbox: Sandbox, watcher: WorkerWatcher): Promise<never> {
  const config = readConfig(request.config);
  const connection = await connect(request.queue, watcher);
  const worker = new Worker(request, config, sandbox, watcher);
  try {
    const admission = new Admission(sandbox, request.aider ? await findAider(request.aider) : undefined, watcher);
    await Space.removeAbandoned(connection.redis);
    watcher.note(`The worker ${worker.name} waits for trials at ${connection.address}. Ctrl-C ends it.`);
    for (;;) {
      const runs: (Admitted & { space: Space })[] = [];
      for (const space of await Space.live(connection.redis)) {
        const run = await admission.consider(await space.noticeText());
        if (run) runs.push({ ...run, space });
      }
      await worker.attend(runs.sort((a, b) => a.createdAt.localeCompare(b.createdAt)));
    }
  } catch (error) {
    throw asUserError(error, connection);
  } finally {
    connection.close();
  }
}

class Worker {
  readonly name = `${hostname()}:${process.pid}`;
  readonly #voice: Logger;
  readonly #requests: PQueue;
  readonly #scoring = new PQueue({ concurrency: availableParallelism() });
  /** Servers. Each works on one model at a time. */
  readonly #busy = new Set<string>();
  /** By run and model. */
  readonly #problems = new Map<string, { message: string; until: number }>();
  #workshop: Workshop | undefined;
  /** When a run last took this worker on. */
  #admittedAt: number | undefined;

  constructor(
    private readonly request: WorkerRequest,
    private readonly config: Config,
    private readonly sandbox: Sandbox,
    private readonly watcher: WorkerWatcher,
  ) {
    this.#voice = sparing(watcher);
    this.#requests = new PQueue({ concurrency: request.jobs ?? Number.POSITIVE_INFINITY });
  }

  /** Reports to each run, gives each free server a model to work on, and waits until it is time to look again. */
  async attend(runs: (Admitted & { space: Space })[]): Promise<void> {
    const refusals: string[] = [];
    for (const run of runs) {
      if ("refusal" in run) {
        refusals.push(`This worker is refused by the run ${run.name}. ${run.refusal}`);
        await run.space.tell({ worker: this.name, refusal: run.refusal, models: [] });
        continue;
      }
      this.#admittedAt = performance.now();
      const { models } = run.notice;
      const own = models.filter(({ model }) => this.request.model?.includes(model.name) ?? true);
      if (own.length > 0 && run.aider) this.#openWorkshop().bench.withAider(run.aider);
      const names = models.map(({ model }) => model.name).join(", ");
      if (own.length === 0 && names) this.#voice.note(`The run ${run.name} has trials only for ${names}.`);
      await run.space.tell({ worker: this.name, models: own.map((each) => this.#serve(run.space, each)) });
    }
    // One that has served a run stays for the next, whoever else uses the queue.
    if (refusals.length > 0 && this.#admittedAt === undefined) throw new UserError(refusals.join("\n"));
    for (const refusal of refusals) this.#voice.warn(refusal);
    if (this.#busy.size === 0 && performance.now() - (this.#admittedAt ?? 0) > IDLE_MS) {
      await this.#workshop?.close();
      this.#workshop = undefined;
      this.#problems.clear();
    }
    await sleep(LOOK_MS);
  }

  /** Starts on the model, if it has trials and its server is free. */
  #serve(space: Space, { model, open }: { model: Model; open: boolean }): Status["models"][number] {
    const key = `${space.id} ${model.name}`;
    const rest = (message: string): void => {
      this.#problems.set(key, { message, until: performance.now() + REST_MS });
      this.#handedBack(message);
    };
    try {
      const endpoint = this.#endpointOf(model);
      const lanes = requestLimit(model, endpoint, this.request.jobs, this.config.models.get(model.name)?.concurrency);
      const { origin } = new URL(endpoint.base);
      const problem = this.#problems.get(key);
      if (open && !this.#busy.has(origin) && (problem?.until ?? 0) <= performance.now()) {
        this.#busy.add(origin);
        void checkEndpoint(model, endpoint)
          .then(() => {
            this.#problems.delete(key);
            return this.#shift(space, model, lanes).run();
          })
          .catch(messageOf)
          .then((message) => {
            if (message !== undefined) rest(message);
            this.#busy.delete(origin);
          });
      }
      return { name: model.name, lanes, problem: problem?.message };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      rest(error.message);
      return { name: model.name, lanes: 0, problem: error.message };
    }
  }

  #shift(space: Space, model: Model, lanes: number): Shift {
    return new Shift({
      worker: this.name,
      space,
      model,
      lanes,
      requests: this.#requests,
      scoring: this.#scoring,
      workshop: this.#openWorkshop(),
      endpointOf: (each) => this.#endpointOf(each),
      finished: this.watcher.finished,
      handedBack: (problem) => this.#handedBack(problem),
    });
  }

  #endpointOf(model: Model): Endpoint {
    const id = this.config.models.get(model.name)?.model ?? model.id;
    if (id === model.id) return endpointOf(model, this.config, this.request.requestTimeout);
    throw new UserError(`${model.name} is ${model.id} in the run, and ${id} in the worker's patchbench.yaml.`);
  }

  #openWorkshop(): Workshop {
    const { cold, allowSetup = false, aider } = this.request;
    const ownAider = aider !== undefined;
    this.#workshop ??= new Workshop({ sandbox: this.sandbox, cold, allowSetup, ownAider, voice: this.#voice });
    return this.#workshop;
  }

  #handedBack(problem: string): void {
    this.#voice.warn(`Leaving trials to other workers: ${problem}`);
  }
}
