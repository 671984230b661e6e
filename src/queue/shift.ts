import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type PQueue from "p-queue";
import { messageOf } from "../base/errors.js";
import type { Endpoint } from "../model/endpoint.js";
import { EndpointError } from "../model/types.js";
import { FAILURES_IN_A_ROW } from "../runner/schedule.js";
import { modelSource } from "../runner/sources.js";
import type { Job, Model } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import type { Trial } from "../schema/scoring.js";
import { scenarioBlobs } from "../store/scenarios.js";
import type { TrialSource } from "../trial/source.js";
import { HeldTrial } from "./held-trial.js";
import type { Space } from "./space.js";
import type { Workshop } from "./workshop.js";

const EMPTY_WAIT_MS = 100;
/** After so many empty looks in a row, a suspended coordinator no longer keeps the server from other runs. */
const MOST_EMPTY = 300;

export interface ShiftOptions {
  worker: string;
  space: Space;
  model: Model;
  /** How many trials it records at once. */
  lanes: number;
  workshop: Workshop;
  endpointOf(model: Model): Endpoint;
  /** The worker's limits, over all its shifts. */
  requests: PQueue;
  scoring: PQueue;
  finished(trial: Trial): void;
  handedBack(problem: string): void;
}

/** A worker's time on one model of one run. */
export class Shift {
  /** Trials that this machine could not take. Meeting one again means that the queue holds nothing else. */
  readonly #declined = new Set<string>();
  readonly #judging = new Set<Promise<void>>();
  #failuresInARow = 0;
  #problem: string | undefined;
  /** A failure that any trial would meet at this endpoint, and so says nothing about the one that met it. */
  #lasting: string | undefined;

  constructor(private readonly options: ShiftOptions) {}

  /** Takes trials while the run has any. Returns what made it stop early, if anything did. */
  async run(): Promise<string | undefined> {
    const { space, model, lanes, workshop } = this.options;
    const taker = space.taker(model.name);
    const recording = new Set<Promise<void>>();
    let empty = 0;
    try {
      while ((await this.#isWanted()) && this.#problem === undefined) {
        const token = randomUUID();
        const queued = await taker.getNextJob(token, { block: false });
        empty = queued ? 0 : empty + 1;
        if (empty === MOST_EMPTY) this.#problem ??= "The run's coordinator hands out nothing.";
        if (!queued) await sleep(EMPTY_WAIT_MS);
        else this.#track(recording, this.#take(new HeldTrial(queued, token, space, workshop.bench.blobs), queued.id));
        if (recording.size >= lanes) await Promise.race(recording);
      }
    } finally {
      await Promise.all(recording);
      await Promise.all(this.#judging);
      await taker.close(true);
    }
    return this.#problem;
  }

  async #isWanted(): Promise<boolean> {
    const { space, model } = this.options;
    const [live, notice, spent] = await Promise.all([space.isLive(), space.notice(), space.spent()]);
    const open = notice?.models.some((each) => each.open && each.model.name === model.name) ?? false;
    return live && open && spent < (notice?.maxCost ?? Number.POSITIVE_INFINITY);
  }

  /** Resolves when the lane is free again. The tests run while its next request waits. */
  async #take(held: HeldTrial, key = ""): Promise<void> {
    const { workshop, space, scoring } = this.options;
    try {
      const { job, journal } = await held.open();
      await workshop.prepare(job, space);
      const recording = await workshop.bench.record(job, this.#source(job, held), { journal, signal: held.signal });
      await held.saved();
      this.#failuresInARow = recording.error ? this.#failuresInARow + 1 : 0;
      if (this.#failuresInARow >= FAILURES_IN_A_ROW) this.#problem ??= recording.error?.message;
      if (recording.error && recording.error.message === this.#lasting)
        return await this.#handBack(held, this.#lasting);
      await scoring.onSizeLessThan(scoring.concurrency);
      this.#track(
        this.#judging,
        scoring.add(() => this.#judge(held, recording).catch((error) => this.#decline(held, key, error))),
      );
    } catch (error) {
      await this.#decline(held, key, error);
    }
  }

  #source(job: Job, held: HeldTrial): TrialSource {
    const { workshop, endpointOf, requests } = this.options;
    const ask = modelSource(job, workshop.bench.blobs, endpointOf);
    return (...request) =>
      requests.add(async () => {
        await held.mayAsk();
        return ask(...request).catch((error) => {
          if (error instanceof EndpointError && error.lasting) this.#problem = this.#lasting = error.message;
          throw error;
        });
      });
  }

  async #judge(held: HeldTrial, recording: Recording): Promise<void> {
    const { worker, workshop, finished } = this.options;
    const { blob } = recording.job.scenario;
    const trial = { recording, scoring: await workshop.bench.score(recording) };
    const known = new Set([blob, ...scenarioBlobs(workshop.bench.tools(blob).scenario)]);
    if (await held.release({ worker, trial }, known)) finished(trial);
  }

  #decline(held: HeldTrial, key: string, error: unknown): Promise<void> {
    const problem = held.signal.aborted ? undefined : messageOf(error);
    if (this.#declined.has(key)) this.#problem ??= problem;
    this.#declined.add(key);
    return this.#handBack(held, problem);
  }

  async #handBack(held: HeldTrial, problem?: string): Promise<void> {
    if (problem) this.options.handedBack(problem);
    await held.release({ worker: this.options.worker, problem });
  }

  #track(running: Set<Promise<void>>, work: Promise<void>): void {
    const tracked = work
      .catch((error) => {
        this.#problem ??= messageOf(error);
      })
      .finally(() => running.delete(tracked));
    running.add(tracked);
  }
}
