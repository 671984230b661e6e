import type { Job as Queued } from "bullmq";
import type { Blobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import type { Journal } from "../schema/journal.js";
import { type Result, resultSchema, taskSchema } from "./messages.js";
import { LEASE_MS, type RunKeys } from "./run-keys.js";
import { blobsIn, fetchBlobs, sendBlobs } from "./transfer.js";

const RENEW_MS = 1000;

/** A trial that this worker has taken from a queue, and holds the lock of. */
export class LeasedTrial {
  readonly #control = new AbortController();
  /** Comes when the trial is no longer this worker's, or the run's money is spent. */
  readonly signal: AbortSignal = this.#control.signal;
  readonly #renewal = setInterval(() => this.#renew().catch(() => this.#control.abort()), RENEW_MS);
  #saving = Promise.resolve();

  constructor(
    private readonly queued: Queued<unknown, unknown>,
    private readonly token: string,
    private readonly keys: RunKeys,
    private readonly blobs: Blobs,
  ) {}

  get id(): string {
    return this.queued.id ?? "";
  }

  /** The trial, and a journal that starts with its earlier replies and sends each new one to Redis. */
  async open(): Promise<{ job: Job; journal: Journal }> {
    const task = taskSchema.parse(this.queued.data);
    const { job, replies } = task;
    const { redis } = this.keys;
    const outputs = this.keys.outputs(job.id);
    await fetchBlobs(redis, outputs, blobsIn(taskSchema.shape.replies, replies), this.blobs);
    const journal: Journal = {
      earlier: [...replies],
      add: (exchange, _, cost) => {
        const save = async (): Promise<void> => {
          if (cost) await this.keys.spend(cost);
          await this.#renew();
          await sendBlobs(redis, outputs, [exchange.request, exchange.response], this.blobs);
          replies.push(exchange);
          await this.queued.updateData(task);
          await this.keys.publish();
        };
        this.#saving = this.#saving.then(save);
        // Whoever waits for the reply to be saved gets the error.
        this.#saving.catch(() => {});
      },
    };
    return { job, journal };
  }

  /** Resolves once every reply so far is in Redis, and counted. */
  saved(): Promise<void> {
    return this.#saving;
  }

  /** Throws unless a further request may be sent. */
  async mayAsk(): Promise<void> {
    await this.saved();
    const [announcement, spent] = await Promise.all([this.keys.announcement(), this.keys.spent()]);
    if (!announcement || spent >= (announcement.maxCost ?? Number.POSITIVE_INFINITY)) this.#control.abort();
    this.signal.throwIfAborted();
  }

  /** Gives the trial up, with its result. Returns false where it had been taken away. `known` blobs need no sending. */
  async release(result: Result, known: ReadonlySet<string> = new Set()): Promise<boolean> {
    try {
      await this.saved().catch(() => {});
      if (!(await this.#holds())) return false;
      if (result.trial) {
        const made = blobsIn(resultSchema, result).filter((id) => !known.has(id));
        await sendBlobs(this.keys.redis, this.keys.outputs(result.trial.recording.job.id), made, this.blobs);
      }
      await this.queued.moveToCompleted(result, this.token, false);
      await this.keys.publish();
      return true;
    } catch (error) {
      if (await this.#holds()) throw error;
      return false;
    } finally {
      clearInterval(this.#renewal);
    }
  }

  async #renew(): Promise<void> {
    if (!(await this.#holds())) this.#control.abort();
    this.signal.throwIfAborted();
  }

  async #holds(): Promise<boolean> {
    return (await this.queued.extendLock(this.token, LEASE_MS)) === 1;
  }
}
