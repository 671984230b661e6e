import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { EndpointError } from "../model/types.js";
import type { Recording } from "../schema/recording.js";
import type { Scoring } from "../schema/scoring.js";
import type { TrialSource } from "../trial/source.js";
import { type Assignment, runTrial } from "./run-trial.js";
import type { TrialRunner } from "./trial-runner.js";

/** One model's trials: those that a run's log lacks, or those that wait in Redis. */
export interface JobSource {
  /** The most requests in flight for this model. */
  requestLimit: number;
  /** Nothing, when no trial is left or the run is to stop. */
  next(): Assignment | undefined | Promise<Assignment | undefined>;
  /** Asked after several failures in a row. Yes means that the prompts were at fault, and not the server. */
  modelStillAnswers(): Promise<boolean>;
}

const FAILURES_IN_A_ROW = 3;
/** From here on, a further tool that prepares its request while the others wait is worth its start. */
const SLOW_REPLY_MS = 500;
/** Test runs beyond the number of processors, so that a solution that hangs does not hold up the others. */
const SPARE_TEST_RUNS = 2;

/** The limits that all the models on this machine share. */
export class Scheduler {
  readonly #requests: PQueue;
  readonly #tests = new PQueue({ concurrency: availableParallelism() + SPARE_TEST_RUNS });

  constructor(mostRequests = Number.POSITIVE_INFINITY) {
    this.#requests = new PQueue({ concurrency: mostRequests });
  }

  /** Runs the source's trials. Returns why the model was given up before they ran out, if it was. */
  run(source: JobSource, runner: TrialRunner): Promise<string | undefined> {
    return new ModelLanes(source, runner, this.#requests, this.#tests).run();
  }
}

/**
 * A trial holds a lane while it is recorded, and frees it when its tests are queued. So with one lane the model works
 * on the second trial while the first is tested, and the server never sees two requests at once.
 */
class ModelLanes {
  readonly #ownRequests: PQueue;
  readonly #busyLanes = new Set<Promise<void>>();
  readonly #unfinished = new Set<Promise<void>>();
  #lanes: number;
  #failuresInARow = 0;
  #problem: string | undefined;
  #fault: { error: unknown } | undefined;

  constructor(
    private readonly source: JobSource,
    private readonly runner: TrialRunner,
    private readonly allRequests: PQueue,
    private readonly tests: PQueue,
  ) {
    this.#lanes = source.requestLimit;
    this.#ownRequests = new PQueue({ concurrency: source.requestLimit });
  }

  async run(): Promise<string | undefined> {
    try {
      while (this.#problem === undefined && !this.#fault) {
        const assignment = await this.source.next();
        if (!assignment) break;
        this.#start(assignment);
        while (this.#busyLanes.size >= this.#lanes) await Promise.race(this.#busyLanes);
      }
    } finally {
      await Promise.all(this.#unfinished);
    }
    if (this.#fault) throw this.#fault.error;
    return this.#problem;
  }

  #start(assignment: Assignment): void {
    let freeLane = (): void => {};
    const lane = new Promise<void>((resolve) => {
      freeLane = resolve;
    });
    const queueTests = async (recording: Recording, tests: () => Promise<Scoring>): Promise<Scoring> => {
      await this.#countFailure(recording);
      await this.tests.onSizeLessThan(this.tests.concurrency);
      freeLane();
      return this.tests.add(tests);
    };
    const trial = runTrial({ ...assignment, replies: this.#withinLimits(assignment.replies) }, this.runner, queueTests)
      .catch((error) => {
        this.#fault ??= { error };
      })
      .finally(freeLane);
    keepUntilDone(this.#busyLanes, lane);
    keepUntilDone(this.#unfinished, trial);
  }

  #withinLimits(replies: TrialSource): TrialSource {
    return async (...request) => {
      try {
        const response = await this.#ownRequests.add(() => this.allRequests.add(() => replies(...request)));
        if (response.ms >= SLOW_REPLY_MS) this.#addSpareLanes();
        return response;
      } catch (error) {
        if (error instanceof EndpointError && error.lasting) this.#problem ??= error.message;
        throw error;
      }
    };
  }

  #addSpareLanes(): void {
    const { requestLimit } = this.source;
    // A single lane is left alone: taking turns between two trials would empty the server's prompt cache.
    if (requestLimit > 1) this.#lanes = requestLimit + Math.min(4, Math.ceil(requestLimit / 2));
  }

  async #countFailure({ error }: Recording): Promise<void> {
    this.#failuresInARow = error ? this.#failuresInARow + 1 : 0;
    if (!error || this.#problem !== undefined || this.#failuresInARow < FAILURES_IN_A_ROW) return;
    this.#failuresInARow = 0;
    const promptsAtFault = error.source === "endpoint" && (await this.source.modelStillAnswers());
    if (!promptsAtFault) this.#problem ??= error.message;
  }
}

function keepUntilDone(running: Set<Promise<void>>, work: Promise<void>): void {
  const kept = work.then(() => {
    running.delete(kept);
  });
  running.add(kept);
}
