import { once } from "node:events";
import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger, RunRequest } from "../plan/request.js";
import type { Budget } from "../runner/budget.js";
import type { TrialRunner } from "../runner/trial-runner.js";
import { blobId } from "../schema/blobs.js";
import type { Job, Model } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import type { RunLog } from "../store/run-log.js";
import type { RunWriter } from "../store/writer.js";
import { asUserError, type Connection } from "./connection.js";
import { readMessage, statusSchema } from "./messages.js";
import { type Desk, ModelQueue } from "./model-queue.js";
import { Roster } from "./roster.js";
import { Space } from "./space.js";
import { sparing } from "./sparing.js";

export interface Handout {
  connection: Connection;
  request: RunRequest;
  manifest: Manifest;
  /** The version of Aider that workers must have, if they need one. */
  aider?: string;
  pending(model: Model): Iterable<Job>;
  writer: RunWriter;
  bench: TrialRunner;
  ledger: RunLog;
  budget: Budget;
  voice: Logger;
}

const WORKER_FLAGS = { jobs: "-j", cold: "--cold", requestTimeout: "--request-timeout" } as const;
const LAST_LOOK_MS = 10_000;

/** Has workers run the pending trials, and writes what they send into the run's folder. */
export async function runOnWorkers(handout: Handout): Promise<void> {
  const { connection, request, manifest, pending, bench, ledger, budget, voice } = handout;
  for (const [setting, flag] of Object.entries(WORKER_FLAGS))
    if (request[setting as keyof typeof WORKER_FLAGS]) voice.warn(`With --queue, give ${flag} to each worker.`);
  for (const job of manifest.models.flatMap((model) => [...pending(model)])) {
    const recording = ledger.unscored(job);
    if (recording) ledger.addScoring(recording, await bench.score(recording));
  }
  const coordinator = new Coordinator(handout);
  try {
    let following = Promise.resolve();
    await budget.during((signal) => {
      following = coordinator.follow(signal);
      // The time limit holds even while Redis does not answer.
      return Promise.race([following, once(signal, "abort")]);
    });
    const ending = following.then(() => coordinator.withdraw());
    await Promise.race([ending, sleep(LAST_LOOK_MS, undefined, { ref: false })]);
  } catch (error) {
    throw asUserError(error, connection);
  } finally {
    await coordinator.close();
  }
}

class Coordinator {
  readonly #desk: Desk;
  readonly #queues: ModelQueue[];
  #manifest: Manifest;
  #news = new AbortController();

  constructor(private readonly handout: Handout) {
    const { connection, manifest, pending, writer, ledger } = handout;
    const voice = sparing(handout.voice);
    // The same for a resumed run, and another for a copy of its folder.
    const id = blobId(JSON.stringify([manifest.origin, manifest.createdAt, realpathSync(writer.folder)])).slice(0, 16);
    this.#manifest = manifest;
    this.#desk = {
      space: new Space(connection.redis, id),
      roster: new Roster(connection.address, voice),
      sent: new Set(),
      keep: (trial) => this.#keep(trial),
      ledger,
      blobs: writer.blobs,
      voice,
    };
    this.#queues = manifest.models.map((model) => new ModelQueue(model, [...pending(model)], this.#desk));
  }

  /** Until all trials are recorded, the money is spent and no request is in flight, or the signal comes. */
  async follow(signal: AbortSignal): Promise<void> {
    const { space, roster, ledger, sent } = this.#desk;
    await this.#open();
    while (!signal.aborted) {
      this.#news = new AbortController();
      if ((await space.noticeText()) === null) {
        sent.clear();
        await space.setSpent(ledger.spent);
      }
      ledger.spent = await space.spent();
      await this.#collect();
      const unfinished = this.#unfinished();
      const goesOn = this.handout.budget.allowsMore();
      if (unfinished.every(({ active }) => !goesOn && active === 0)) return;
      await this.#post();
      if (goesOn) for (const queue of unfinished) await queue.offer();
      roster.checkCover(unfinished.flatMap(({ model, left, active }) => (left > active ? model.name : [])));
      await sleep(1000, undefined, { signal: this.#news.signal }).catch(() => {});
    }
  }

  /** Takes what has arrived last, and leaves nothing in Redis. */
  async withdraw(): Promise<void> {
    await this.handout.connection.subscriber.unsubscribe();
    await this.#collect();
    await this.close();
    await this.#desk.space.remove();
  }

  async close(): Promise<void> {
    const closing = Promise.all(this.#queues.map((queue) => queue.close()));
    await Promise.race([closing, sleep(LAST_LOOK_MS, undefined, { ref: false })]);
  }

  /** Workers see the run only after what an earlier coordinator left has been taken in, or cleared away. */
  async #open(): Promise<void> {
    const { space, roster } = this.#desk;
    const { subscriber } = this.handout.connection;
    await this.#post();
    await Space.removeAbandoned(space.redis);
    await space.setSpent(0);
    await this.#collect();
    subscriber.on("message", (_, text) => {
      const status = readMessage(statusSchema, text);
      if (status) roster.hear(status);
      else this.#news.abort();
    });
    if (this.#unfinished().length > 0) await subscriber.subscribe(space.channel);
  }

  #unfinished(): ModelQueue[] {
    return this.#queues.filter(({ left }) => left > 0);
  }

  async #collect(): Promise<void> {
    for (const queue of this.#unfinished()) await queue.collect();
  }

  #post(): Promise<void> {
    const { request, writer, aider, manifest } = this.handout;
    return this.#desk.space.post({
      patchbench: manifest.versions.patchbench,
      name: basename(writer.folder),
      createdAt: manifest.createdAt,
      aider,
      needsSandbox: request.sandbox === "required",
      maxCost: request.maxCost,
      models: this.#unfinished().map(({ model, left, active }) => ({ model, open: left > active })),
    });
  }

  #keep({ recording, scoring }: Trial): void {
    const { writer, ledger } = this.handout;
    const { versions, sandboxed: soFar } = this.#manifest;
    const aider = versions.aider ?? recording.aiderVersion;
    const sandboxed = soFar && recording.sandboxed;
    if (aider !== versions.aider || sandboxed !== soFar) {
      this.#manifest = { ...this.#manifest, versions: { ...versions, aider }, sandboxed };
      writer.writeManifest(this.#manifest);
    }
    ledger.addRecording(recording);
    ledger.addScoring(recording, scoring);
  }
}
