import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Worker } from "bullmq";
import { messageOf } from "../base/errors.js";
import { EndpointError } from "../model/types.js";
import type { ModelServers } from "../runner/model-servers.js";
import type { Assignment } from "../runner/run-trial.js";
import type { JobSource } from "../runner/scheduler.js";
import type { Model } from "../schema/job.js";
import type { Trial } from "../schema/scoring.js";
import { readScenario, scenarioBlobs } from "../store/scenarios.js";
import { LeasedTrial } from "./leased-trial.js";
import type { RunKeys } from "./run-keys.js";
import type { WorkerRunner } from "./worker-runner.js";

const EMPTY_WAIT_MS = 100;
/** After so many empty looks in a row, a suspended coordinator no longer keeps the server from other runs. */
const MOST_EMPTY_LOOKS = 300;

export interface ConsumerOptions {
  /** The worker's name. */
  worker: string;
  keys: RunKeys;
  model: Model;
  requestLimit: number;
  runner: WorkerRunner;
  servers: ModelServers;
  finished(trial: Trial): void;
  handedBack(problem: string): void;
}

/** Takes one model's trials of one run from Redis for the scheduler, and sends their results back. */
export class QueueConsumer implements JobSource {
  readonly requestLimit: number;
  /** What made it stop while the run still had trials, if anything did. */
  problem: string | undefined;
  readonly #queue: Worker<unknown, unknown>;
  /** Trials that this machine could not take. Meeting one again means that the queue holds nothing else. */
  readonly #declined = new Set<string>();

  constructor(private readonly options: ConsumerOptions) {
    this.requestLimit = options.requestLimit;
    this.#queue = options.keys.consumer(options.model.name);
  }

  async next(): Promise<Assignment | undefined> {
    for (let lease = await this.#lease(); lease; lease = await this.#lease()) {
      try {
        return await this.#assignment(lease);
      } catch (error) {
        await this.#handBack(lease, error);
      }
    }
    return undefined;
  }

  modelStillAnswers(): Promise<boolean> {
    return this.options.servers.answersTinyPrompt(this.options.model);
  }

  close(): Promise<void> {
    return this.#queue.close(true);
  }

  /** Waits for a trial, for as long as the run has any to hand out. */
  async #lease(): Promise<LeasedTrial | undefined> {
    const { keys, runner } = this.options;
    for (let looks = 0; looks < MOST_EMPTY_LOOKS; looks += 1) {
      if (this.problem !== undefined || !(await this.#isWanted())) return undefined;
      const token = randomUUID();
      const queued = await this.#queue.getNextJob(token, { block: false });
      if (queued) return new LeasedTrial(queued, token, keys, runner.blobs);
      await sleep(EMPTY_WAIT_MS);
    }
    this.problem = "The run's coordinator hands out nothing.";
    return undefined;
  }

  async #isWanted(): Promise<boolean> {
    const { keys, model } = this.options;
    const [live, run, spent] = await Promise.all([keys.isLive(), keys.announcement(), keys.spent()]);
    const open = run?.models.some((each) => each.open && each.model.name === model.name) ?? false;
    return live && open && spent < (run?.maxCost ?? Number.POSITIVE_INFINITY);
  }

  async #assignment(lease: LeasedTrial): Promise<Assignment> {
    const { keys, runner, servers } = this.options;
    const { job: planned, journal } = await lease.open();
    await runner.prepare(planned, keys);
    const { job, source } = await servers.connect(planned, runner.blobs);
    let serverFault: EndpointError | undefined;
    return {
      job,
      journal,
      signal: lease.signal,
      async replies(...request) {
        await lease.mayAsk();
        try {
          return await source(...request);
        } catch (error) {
          if (error instanceof EndpointError && error.lasting) serverFault = error;
          throw error;
        }
      },
      async saveRecording() {
        await lease.saved();
        // Any trial would have failed at this server, so this one goes back for another worker.
        if (serverFault) throw serverFault;
      },
      saveScoring: (trial) => this.#sendResult(lease, trial),
      abandon: (error) => this.#handBack(lease, error),
    };
  }

  async #sendResult(lease: LeasedTrial, trial: Trial): Promise<void> {
    const { worker, runner, finished } = this.options;
    const { blob } = trial.recording.job.scenario;
    const coordinatorHas = new Set([blob, ...scenarioBlobs(readScenario(runner.blobs, blob))]);
    if (await lease.release({ worker, trial }, coordinatorHas)) finished(trial);
  }

  async #handBack(lease: LeasedTrial, error: unknown): Promise<void> {
    const { worker, handedBack } = this.options;
    const problem = lease.signal.aborted ? undefined : messageOf(error);
    if (this.#declined.has(lease.id)) this.problem ??= problem;
    this.#declined.add(lease.id);
    if (problem) handedBack(problem);
    await lease.release({ worker, problem });
  }
}
