import { Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { blobId } from "../schema/blobs.js";
import { announcementSchema, type RunAnnouncement, readMessage, type WorkerStatus } from "./messages.js";

/** How long an abandoned run's results wait in Redis for `--resume`. */
export const KEEP_SECONDS = 7 * 24 * 3600;
/** A worker that is silent for so long loses its trials to others. */
export const LEASE_MS = 30_000;

const RUNS = "patchbench:runs";

/** One run's keys in Redis, and its channel. The run is live while its coordinator listens on that channel. */
export class RunKeys {
  readonly channel: string;
  /** Holds the scenarios and the arms' documents. */
  readonly inputs: string;
  readonly #prefix: string;

  constructor(
    readonly redis: Redis,
    readonly id: string,
  ) {
    this.#prefix = `patchbench:${id}`;
    this.inputs = `${this.#prefix}:inputs`;
    this.channel = channelOf(redis, id);
  }

  static async live(redis: Redis): Promise<RunKeys[]> {
    const start = channelOf(redis, "");
    const channels = await redis.pubsub("CHANNELS", `${start}*`);
    return channels.map((channel) => new RunKeys(redis, String(channel).slice(start.length)));
  }

  /** BullMQ's keys cannot expire, so they are removed here once their run's announcement has. */
  static async removeAbandoned(redis: Redis): Promise<void> {
    for (const id of await redis.smembers(RUNS)) {
      const keys = new RunKeys(redis, id);
      if (/^[0-9a-f]{16}$/.test(id) && (await keys.announcementText()) === null) await keys.remove();
    }
  }

  async isLive(): Promise<boolean> {
    return (await this.redis.pubsub("CHANNELS", this.channel)).length > 0;
  }

  /** Holds the blobs that one trial has made. */
  outputs(trial: string): string {
    return `${this.#prefix}:outputs:${queueKey(trial)}`;
  }

  /** A model's queue, from the coordinator's side. The connection's errors are reported where it is made. */
  queue(model: string): Queue<unknown, unknown> {
    const options = { connection: this.redis, prefix: this.#prefix, streams: { events: { maxLen: 100 } } };
    return new Queue<unknown, unknown>(queueKey(model), options).on("error", () => {});
  }

  /** A model's queue, from a worker's side. It fetches nothing until it is asked. */
  consumer(model: string): Worker<unknown, unknown> {
    return new Worker<unknown, unknown>(queueKey(model), null, {
      connection: this.redis,
      prefix: this.#prefix,
      lockDuration: LEASE_MS,
      stalledInterval: 2000,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    }).on("error", () => {});
  }

  async announce(announcement: RunAnnouncement): Promise<void> {
    await Promise.all([
      this.redis.set(`${this.#prefix}:notice`, JSON.stringify(announcement), "EX", KEEP_SECONDS),
      this.redis.sadd(RUNS, this.id),
      this.redis.expire(this.inputs, KEEP_SECONDS),
      this.redis.expire(`${this.#prefix}:spent`, KEEP_SECONDS),
    ]);
  }

  announcementText(): Promise<string | null> {
    return this.redis.get(`${this.#prefix}:notice`);
  }

  async announcement(): Promise<RunAnnouncement | undefined> {
    return readMessage(announcementSchema, await this.announcementText());
  }

  /** With no status, this only makes the coordinator look at its queues. */
  async publish(status?: WorkerStatus): Promise<void> {
    await this.redis.publish(this.channel, status ? JSON.stringify(status) : "");
  }

  /** US dollars, over all workers. Each reads this before a request, so none overspends while news travels. */
  async spent(): Promise<number> {
    return Number(await this.redis.get(`${this.#prefix}:spent`));
  }

  async setSpent(dollars: number): Promise<void> {
    await this.redis.set(`${this.#prefix}:spent`, dollars, "EX", KEEP_SECONDS);
  }

  async spend(dollars: number): Promise<void> {
    const key = `${this.#prefix}:spent`;
    await Promise.all([this.redis.incrbyfloat(key, dollars), this.redis.expire(key, KEEP_SECONDS)]);
  }

  /** Workers that still hold a trial lose its lock, and drop it. */
  async remove(): Promise<void> {
    for await (const found of this.redis.scanStream({ match: `${this.#prefix}:*`, count: 1000 })) {
      if (found.length > 0) await this.redis.unlink(found);
    }
    await this.redis.srem(RUNS, this.id);
  }
}

/** BullMQ allows no colon in a queue's name or a job's id, and the names of models and trials have them. */
export function queueKey(name: string): string {
  return `k${blobId(name).slice(0, 24)}`;
}

/** Channels, unlike keys, are shared by all of a server's databases. */
function channelOf(redis: Redis, id: string): string {
  return `patchbench:${redis.options.db ?? 0}:${id}`;
}
