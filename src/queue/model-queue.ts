import type { Queue, Job as Queued, Worker } from "bullmq";
import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { differencesOf } from "../plan/differences.js";
import type { Blobs } from "../schema/blobs.js";
import { type Job, jobSchema, type Model } from "../schema/job.js";
import type { Exchange } from "../schema/recording.js";
import type { Trial } from "../schema/scoring.js";
import type { RunLog } from "../store/run-log.js";
import { readScenario, scenarioBlobs } from "../store/scenarios.js";
import { resultSchema, type Task, taskSchema } from "./messages.js";
import { queueKey, type RunKeys } from "./run-keys.js";
import { blobsIn, fetchBlobs, sendBlobs, TransferError } from "./transfer.js";
import type { WorkerRegistry } from "./worker-registry.js";

/** Trials that wait in Redis, beside two for each that the workers can run at once. */
const WAITING = 8;
const MOST_UNUSABLE = 3;

/** What the queues of one run share. */
export interface SharedByQueues {
  keys: RunKeys;
  workers: WorkerRegistry;
  log: RunLog;
  blobs: Blobs;
  /** The scenarios and documents that are in Redis. */
  sent: Set<string>;
  logger: Logger;
  /** Writes a finished trial into the run's folder. */
  keep(trial: Trial): void;
}

/**
 * One model's unfinished trials, of which a few at a time are in Redis. Each pass compares the two anew, so the same
 * steps follow a healthy run, take over from a killed coordinator, and refill a Redis that lost its data.
 */
export class ModelQueue {
  /** By their ids in the queue, in the order in which they are offered. */
  readonly #unfinished: Map<string, Job>;
  readonly #queue: Queue<unknown, unknown>;
  readonly #stalledCheck: Worker<unknown, unknown>;
  #queued = new Set<string>();
  /** For each trial: the workers that it came back from, whether it has ended in error, and its unreadable results. */
  readonly #triedOn = new Map<string, Set<string>>();
  readonly #failed = new Set<string>();
  readonly #unusable = new Map<string, number>();
  /** How many trials are in workers' hands. */
  active = 0;

  constructor(
    readonly model: Model,
    jobs: Job[],
    private readonly shared: SharedByQueues,
  ) {
    this.#unfinished = new Map(jobs.map((job) => [queueKey(job.id), job]));
    this.#queue = shared.keys.queue(model.name);
    this.#stalledCheck = shared.keys.consumer(model.name);
    // This is what puts a dead worker's trials back.
    void this.#stalledCheck.startStalledCheckTimer();
  }

  get left(): number {
    return this.#unfinished.size;
  }

  /** Takes in the replies and the results that have arrived. */
  async collect(): Promise<void> {
    // Counted first: a trial that ends in between is then counted as active, or is among the finished.
    this.active = await this.#queue.getActiveCount();
    const found = await this.#queue.getJobs(["completed", "failed", "active", "wait"], 0, -1, true);
    this.#queued = new Set();
    for (const queued of found) {
      const key = queued.id ?? "";
      const stays = await this.#read(key, queued);
      // A trial that a worker holds cannot be removed yet.
      if (stays || (await this.#queue.remove(key)) !== 1) this.#queued.add(key);
    }
  }

  async offer(): Promise<void> {
    const { keys, workers, log, blobs } = this.shared;
    const lanes = workers.serving(this.model.name).reduce((sum, worker) => sum + worker.lanes, 0);
    for (const [key, job] of this.#unfinished) {
      if (this.#queued.size >= this.active + WAITING + 2 * lanes) return;
      if (this.#queued.has(key)) continue;
      const task: Task = { job, replies: [...log.journal(job).earlier] };
      await this.#sendInputs(job);
      await sendBlobs(keys.redis, keys.outputs(job.id), blobsIn(taskSchema.shape.replies, task.replies), blobs);
      await this.#queue.add("trial", task, { jobId: key });
      this.#queued.add(key);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#stalledCheck.close(true), this.#queue.close()]);
  }

  /** Returns whether the job is to stay in the queue. */
  async #read(key: string, queued: Queued<unknown, unknown>): Promise<boolean> {
    const job = this.#unfinished.get(key);
    const task = taskSchema.safeParse(queued.data).data;
    // It is recorded already, or is from before the run was resumed with other settings.
    if (!job || !task || differencesOf(job, task.job).length > 0) return false;
    try {
      await this.#keepReplies(job, task.replies);
      if (queued.finishedOn === undefined) return true;
      await this.#takeResult(key, job, queued.returnvalue);
    } catch (error) {
      if (!(error instanceof TransferError)) throw error;
      if (queued.finishedOn === undefined) return queued.processedOn !== undefined;
      this.#unusable.set(key, (this.#unusable.get(key) ?? 0) + 1);
      const message = `What a worker sent for ${job.id} cannot be used. ${error.message}`;
      if (this.#unusable.get(key) === MOST_UNUSABLE) throw new UserError(`${message} Check the workers and Redis.`);
      this.shared.logger.warn(`${message} The trial is run again.`);
    }
    await this.shared.keys.redis.unlink(this.shared.keys.outputs(job.id));
    return false;
  }

  async #takeResult(key: string, job: Job, value: unknown): Promise<void> {
    const { keys, workers, blobs, keep } = this.shared;
    const { data: result, error } = resultSchema.safeParse(value);
    if (!result) throw new TransferError(`It is no valid result (${error.issues[0]?.path.join(".")}).`);
    const { worker, trial, problem } = result;
    // The worker adds to the job what its server says of the model, so the two are not equal throughout.
    if (trial && (trial.recording.job.id !== job.id || trial.recording.job.scenario.blob !== job.scenario.blob)) {
      throw new TransferError("It is the result of another trial.");
    }
    if (problem) workers.handedBack(worker, problem);
    const isFinal = trial && (trial.scoring.verdict !== "error" || this.#failsEverywhere(key, worker));
    if (isFinal) {
      await fetchBlobs(keys.redis, keys.outputs(job.id), blobsIn(resultSchema, result), blobs);
      keep(trial);
    }
    this.#unfinished.delete(key);
    if (isFinal) return;
    this.#unfinished.set(key, job);
    if (trial) this.#failed.add(key);
    this.#triedOn.set(key, new Set(this.#triedOn.get(key)).add(worker));
  }

  /** An error may be one machine's, or one moment's. It stands once it has come twice, and every worker has had a go. */
  #failsEverywhere(key: string, worker: string): boolean {
    const tried = new Set(this.#triedOn.get(key)).add(worker);
    return this.#failed.has(key) && this.shared.workers.serving(this.model.name).every((fit) => tried.has(fit.worker));
  }

  async #keepReplies(job: Job, replies: Exchange[]): Promise<void> {
    const { keys, log, blobs } = this.shared;
    const { earlier, add } = log.journal(job);
    if (replies.length <= earlier.length) return;
    const start = replies.findIndex(({ response }, index) => response !== earlier[index]?.response);
    const added = replies.slice(start);
    await fetchBlobs(keys.redis, keys.outputs(job.id), blobsIn(taskSchema.shape.replies, added), blobs);
    // The cost is counted in Redis, by the worker.
    for (const [index, exchange] of added.entries()) add(exchange, start + index, null);
  }

  async #sendInputs(job: Job): Promise<void> {
    const { keys, blobs, sent } = this.shared;
    const files = sent.has(job.scenario.blob) ? [] : scenarioBlobs(readScenario(blobs, job.scenario.blob));
    const unsent = [...blobsIn(jobSchema, job), ...files].filter((id) => !sent.has(id));
    await sendBlobs(keys.redis, keys.inputs, unsent, blobs);
    for (const id of unsent) sent.add(id);
  }
}
