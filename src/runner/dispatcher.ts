import type { RunPlan } from "../plan/run-plan.js";
import type { Job } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";
import type { RunLog } from "../store/run-log.js";
import type { RunWriter } from "../store/writer.js";
import type { Budget } from "./budget.js";
import type { Machines } from "./run-folder.js";
import type { TrialRunner } from "./trial-runner.js";

/** Gets a run's trials done: on this machine, or by workers. */
export interface Dispatcher {
  /** Throws if no server answers for any of these trials. */
  checkServers(jobs: Job[]): Promise<void>;
  /** Gets ready for trials like these, and says what they will run on. */
  prepare(jobs: Job[], runner: TrialRunner): Promise<Machines>;
  /** Returns when every trial is in the log, or no more can be done. */
  run(run: StartedRun): Promise<void>;
  close(): void;
}

export interface StartedRun {
  plan: RunPlan;
  manifest: Manifest;
  writer: RunWriter;
  log: RunLog;
  runner: TrialRunner;
  budget: Budget;
}
