import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import type { Endpoint } from "../model/endpoint.js";
import { EndpointError } from "../model/types.js";
import type { Logger } from "../plan/request.js";
import { isScripted, type Job, type Model } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import type { RunLog } from "../store/run-log.js";
import type { TrialSource } from "../trial/source.js";
import type { Budget } from "./budget.js";
import { modelSource } from "./sources.js";
import type { TrialRunner } from "./trial-runner.js";

export interface Schedule {
  models: Model[];
  /** The names of those that are known to fail already. */
  failing: ReadonlySet<string>;
  pending(model: Model): Iterator<Job>;
  endpointOf(model: Model): Endpoint;
  /** The most requests in flight: in all, and for one model. */
  jobs?: number;
  limitOf(model: Model): number | undefined;
  bench: TrialRunner;
  ledger: RunLog;
  budget: Budget;
  voice: Logger;
}

const HOSTED_REQUESTS = 4;
/** So many trials in a row that the endpoint fails set a model aside, whatever the failure. */
export const FAILURES_IN_A_ROW = 3;
/** From here on, a further Aider that prepares its request while the others wait is worth its start. */
const SLOW_REPLY_MS = 500;

/** Runs the pending trials on this machine. Servers work side by side, each on one model at a time. */
export async function runHere(schedule: Schedule): Promise<void> {
  const requests = new PQueue({ concurrency: schedule.jobs ?? Number.POSITIVE_INFINITY });
  const scoring = new PQueue({ concurrency: availableParallelism() });
  const pass = async (models: Model[], last: boolean): Promise<Model[]> => {
    const servers = new Map<string, Model[]>();
    for (const model of models) {
      const { origin } = new URL(schedule.endpointOf(model).base);
      servers.set(origin, [...(servers.get(origin) ?? []), model]);
    }
    const setAside: Model[] = [];
    await Promise.all(
      [...servers.values()].map(async (queue) => {
        for (const model of queue) {
          const failure = await new ModelRun(model, schedule, requests, scoring).run();
          if (failure === undefined) continue;
          setAside.push(model);
          schedule.voice.warn(
            `${model.name} is ${last ? "given up for now" : "set aside, and will be tried last"}: ${failure}`,
          );
        }
      }),
    );
    await scoring.onIdle();
    return setAside;
  };
  const failing = schedule.models.filter(({ name }) => schedule.failing.has(name));
  const setAside = await pass(
    schedule.models.filter((model) => !failing.includes(model)),
    false,
  );
  await pass([...setAside, ...failing], true);
}

/** The most requests in flight for one model: the lowest of the user's limits, or else what suits its server. */
export function requestLimit(model: Model, endpoint: Endpoint, ...given: (number | undefined)[]): number {
  const limits = given.filter((limit) => limit !== undefined);
  if (limits.length > 0) return Math.min(...limits);
  if (isScripted(model)) return Math.min(availableParallelism(), 4);
  return endpoint.local ? 1 : HOSTED_REQUESTS;
}

/** One model's trials, in lanes that each take one trial after another. */
class ModelRun {
  readonly #jobs: Iterator<Job>;
  readonly #own: PQueue;
  readonly #lanes: Promise<void>[] = [];
  #failure: string | undefined;
  #failuresInARow = 0;

  constructor(
    model: Model,
    private readonly schedule: Schedule,
    private readonly requests: PQueue,
    private readonly scoring: PQueue,
  ) {
    const concurrency = requestLimit(model, schedule.endpointOf(model), schedule.jobs, schedule.limitOf(model));
    this.#own = new PQueue({ concurrency });
    this.#jobs = schedule.pending(model);
  }

  /** Returns why the model's endpoint was given up, if it was. */
  async run(): Promise<string | undefined> {
    this.#addLanes(this.#own.concurrency);
    // The list grows while it is read.
    for (const lane of this.#lanes) await lane;
    return this.#failure;
  }

  #addLanes(total: number): void {
    while (this.#lanes.length < total)
      this.#lanes.push(this.#lane().catch((error) => this.schedule.budget.fail(error)));
  }

  async #lane(): Promise<void> {
    const { bench, ledger, budget } = this.schedule;
    while (this.#failure === undefined && budget.allowsMore()) {
      const next = this.#jobs.next();
      if (next.done) return;
      const recording = ledger.unscored(next.value) ?? (await this.#record(next.value));
      if (!recording) return;
      // The tests run while the lane's next request waits.
      await this.scoring.onSizeLessThan(this.scoring.concurrency);
      this.scoring
        .add(async () => ledger.addScoring(recording, await bench.score(recording)))
        .catch((error) => budget.fail(error));
    }
  }

  /** Nothing, where the run was stopped first. The trial's replies are kept for when it is resumed. */
  async #record(job: Job): Promise<Recording | undefined> {
    const { bench, ledger, budget, endpointOf } = this.schedule;
    const ask = modelSource(job, bench.blobs, endpointOf);
    const recording = await budget.during((signal, mayAsk) => {
      const source: TrialSource = async (...request) => {
        const send = (): ReturnType<TrialSource> => {
          mayAsk();
          return ask(...request);
        };
        try {
          const response = await this.#own.add(() => this.requests.add(send));
          this.#failuresInARow = 0;
          // One request at a time is left alone: taking turns between two trials would empty the server's prompt cache.
          const { concurrency } = this.#own;
          if (response.ms >= SLOW_REPLY_MS && concurrency > 1)
            this.#addLanes(concurrency + Math.min(4, Math.ceil(concurrency / 2)));
          return response;
        } catch (error) {
          if (error instanceof EndpointError) this.#noteFailure(error);
          throw error;
        }
      };
      return bench.record(job, source, { journal: ledger.journal(job), signal });
    });
    if (recording) ledger.addRecording(recording);
    return recording;
  }

  #noteFailure({ lasting, message }: EndpointError): void {
    this.#failuresInARow += 1;
    if (lasting || this.#failuresInARow >= FAILURES_IN_A_ROW) this.#failure ??= message;
  }
}
