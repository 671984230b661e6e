import { isDiskFull, messageOf, UserError, withoutPaths } from "../base/errors.js";
import { Executor } from "../exec/executor.js";
import type { Sandbox } from "../exec/sandbox/sandbox.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import type { Scoring } from "../schema/scoring.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { failedScoring, score } from "../score/score.js";
import { readScenario } from "../store/scenarios.js";
import type { Aider } from "../tools/aider/inspect.js";
import { AiderPool } from "../tools/aider/process/pool.js";
import { type Journal, record } from "../trial/record.js";
import type { TrialSource } from "../trial/source.js";

export interface TrialRunnerOptions {
  sandbox: Sandbox;
  /** Holds the scenarios, and takes what trials record. */
  blobs: Blobs;
  /** Needed to record Aider arms. */
  aider?: Aider;
  cold?: boolean;
  /** Whether a scenario's `setup` command may run, which it does with the network. By default it may. */
  allowSetup?: boolean;
  warn?: (message: string) => void;
}

/** This machine's Aider, sandbox and executor. Runs, replays, workers and the selftest all go through it. */
export class TrialRunner {
  readonly blobs: Blobs;
  readonly executor: Executor;
  #pool: AiderPool | undefined;

  constructor(private readonly options: TrialRunnerOptions) {
    const { sandbox, blobs, aider, allowSetup } = options;
    this.blobs = blobs;
    this.executor = new Executor(sandbox, blobs, { allowSetup });
    if (aider) this.withAider(aider);
  }

  /** For a caller that wants the executor before it waits for Aider to be installed. */
  withAider(aider: Aider): this {
    const { sandbox, cold = false, warn = () => {} } = this.options;
    this.#pool ??= new AiderPool(aider, sandbox, !cold, warn);
    return this;
  }

  /** Each call that is under way at the same time keeps an Aider of its own loaded. */
  record(
    job: Job,
    source: TrialSource,
    { journal, signal = new AbortController().signal }: { journal?: Journal; signal?: AbortSignal } = {},
  ): Promise<Recording> {
    return record(job, source, { ...this.tools(job.scenario.blob), pool: this.#pool, signal }, journal);
  }

  /** A fault of patchbench's own is the verdict `error`. It is never the model's, and never ends a run. */
  async score(recording: Recording, scenarioBlob = recording.job.scenario.blob): Promise<Scoring> {
    try {
      return await score(recording, this.tools(scenarioBlob), scenarioBlob);
    } catch (error) {
      if (error instanceof UserError || isDiskFull(error)) throw error;
      return failedScoring(recording, `patchbench could not judge the trial: ${withoutPaths(messageOf(error))}`);
    }
  }

  tools(scenarioBlob: string): ScoringTools {
    return { scenario: readScenario(this.blobs, scenarioBlob), executor: this.executor, blobs: this.blobs };
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }
}
