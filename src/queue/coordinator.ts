import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "../base/logger.js";
import type { RunRequest } from "../plan/request.js";
import { pendingJobs } from "../plan/run-plan.js";
import type { StartedRun } from "../runner/dispatcher.js";
import { blobId } from "../schema/blobs.js";
import type { Manifest } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import type { ToolVersions } from "../tools/toolbox.js";
import type { Connection } from "./connection.js";
import { readMessage, statusSchema } from "./messages.js";
import { ModelQueue, type SharedByQueues } from "./model-queue.js";
import { RunKeys } from "./run-keys.js";
import { throttledLogger } from "./throttled-logger.js";
import { WorkerRegistry } from "./worker-registry.js";

export interface CoordinatorOptions extends StartedRun {
  connection: Connection;
  request: RunRequest;
  /** The versions that workers must have. */
  tools: ToolVersions;
  logger: Logger;
}

/** How long the end of a run waits for a Redis that does not answer. */
export const LAST_LOOK_MS = 10_000;

/** Offers a run's pending trials in Redis, and writes what the workers send into the run's folder. */
export class Coordinator {
  readonly #shared: SharedByQueues;
  readonly #queues: ModelQueue[];
  #manifest: Manifest;
  #wakeUp = new AbortController();

  constructor(private readonly options: CoordinatorOptions) {
    const { connection, plan, manifest, writer, log } = options;
    const logger = throttledLogger(options.logger);
    // The same for a resumed run, and another for a copy of its folder.
    const id = blobId(JSON.stringify([manifest.origin, manifest.createdAt, realpathSync(writer.folder)])).slice(0, 16);
    this.#manifest = manifest;
    this.#shared = {
      keys: new RunKeys(connection.redis, id),
      workers: new WorkerRegistry(connection.address, logger),
      sent: new Set(),
      keep: (trial) => this.#keep(trial),
      log,
      blobs: writer.blobs,
      logger,
    };
    this.#queues = manifest.models.map(
      (model) => new ModelQueue(model, [...pendingJobs(plan, model, log.states)], this.#shared),
    );
  }

  /** Until all trials are recorded, the money is spent and no request is in flight, or the signal comes. */
  async follow(signal: AbortSignal): Promise<void> {
    const { keys, workers, log, sent } = this.#shared;
    await this.#open();
    while (!signal.aborted) {
      this.#wakeUp = new AbortController();
      if ((await keys.announcementText()) === null) {
        sent.clear();
        await keys.setSpent(log.spent);
      }
      log.spent = await keys.spent();
      await this.#collect();
      const unfinished = this.#unfinished();
      const goesOn = this.options.budget.allowsMore();
      if (unfinished.every(({ active }) => !goesOn && active === 0)) return;
      await this.#announce();
      if (goesOn) for (const queue of unfinished) await queue.offer();
      workers.warnOfUnserved(unfinished.flatMap(({ model, left, active }) => (left > active ? model.name : [])));
      await sleep(1000, undefined, { signal: this.#wakeUp.signal }).catch(() => {});
    }
  }

  /** Takes what has arrived last, and leaves nothing in Redis. */
  async withdraw(): Promise<void> {
    await this.options.connection.subscriber.unsubscribe();
    await this.#collect();
    await this.close();
    await this.#shared.keys.remove();
  }

  async close(): Promise<void> {
    const closing = Promise.all(this.#queues.map((queue) => queue.close()));
    await Promise.race([closing, sleep(LAST_LOOK_MS, undefined, { ref: false })]);
  }

  /** Workers see the run only after what an earlier coordinator left has been taken in, or cleared away. */
  async #open(): Promise<void> {
    const { keys, workers } = this.#shared;
    const { subscriber } = this.options.connection;
    await this.#announce();
    await RunKeys.removeAbandoned(keys.redis);
    await keys.setSpent(0);
    await this.#collect();
    subscriber.on("message", (_, text) => {
      const status = readMessage(statusSchema, text);
      if (status) workers.update(status);
      else this.#wakeUp.abort();
    });
    if (this.#unfinished().length > 0) await subscriber.subscribe(keys.channel);
  }

  #unfinished(): ModelQueue[] {
    return this.#queues.filter(({ left }) => left > 0);
  }

  async #collect(): Promise<void> {
    for (const queue of this.#unfinished()) await queue.collect();
  }

  #announce(): Promise<void> {
    const { request, writer, tools, manifest } = this.options;
    return this.#shared.keys.announce({
      patchbench: manifest.versions.patchbench,
      name: basename(writer.folder),
      createdAt: manifest.createdAt,
      arms: manifest.arms,
      tools,
      needsSandbox: request.sandbox === "required",
      maxCost: request.maxCost,
      models: this.#unfinished().map(({ model, left, active }) => ({ model, open: left > active })),
    });
  }

  #keep({ recording, scoring }: Trial): void {
    const { writer, log } = this.options;
    if (this.#manifest.sandboxed && !recording.sandboxed) {
      this.#manifest = { ...this.#manifest, sandboxed: false };
      writer.writeManifest(this.#manifest);
    }
    log.addRecording(recording);
    log.addScoring({ recording, scoring });
  }
}
