import { isDiskFull, messageOf, UserError, withoutPaths } from "../base/errors.js";
import { Executor } from "../exec/executor.js";
import { setupProgress } from "../exec/setup/progress.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import type { Journal } from "../schema/journal.js";
import type { Recording } from "../schema/recording.js";
import type { Scoring } from "../schema/scoring.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { failedScoring, score } from "../score/score.js";
import { readScenario } from "../store/scenarios.js";
import type { ToolOptions } from "../tools/tool.js";
import { Toolbox } from "../tools/toolbox.js";
import { recordTrial } from "../trial/record.js";
import type { TrialSource } from "../trial/source.js";

export interface TrialRunnerOptions extends ToolOptions {
  /** Holds the scenarios, and takes what trials record. */
  blobs: Blobs;
  /** Whether a scenario's `setup` command may run, which it does with the network. By default it may. */
  allowSetup?: boolean;
}

/** This machine's tools, sandbox and executor. Runs, replays, workers and the selftest all go through it. */
export class TrialRunner {
  readonly blobs: Blobs;
  readonly executor: Executor;
  readonly toolbox: Toolbox;

  constructor({ blobs, allowSetup, ...options }: TrialRunnerOptions) {
    this.blobs = blobs;
    this.executor = new Executor(options.sandbox, blobs, { allowSetup, onSetup: setupProgress(options.logger.note) });
    this.toolbox = new Toolbox(options);
  }

  async record(
    job: Job,
    replies: TrialSource,
    { journal, signal = new AbortController().signal }: { journal?: Journal; signal?: AbortSignal } = {},
  ): Promise<Recording> {
    const tool = await this.toolbox.toolFor(job.arm);
    return recordTrial(job, replies, { ...this.tools(job.scenario.blob), tool, signal, journal });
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

  /** What is needed to test code against this scenario. */
  tools(scenarioBlob: string): ScoringTools {
    return { scenario: readScenario(this.blobs, scenarioBlob), executor: this.executor, blobs: this.blobs };
  }

  close(): Promise<void> {
    return this.toolbox.close();
  }
}
