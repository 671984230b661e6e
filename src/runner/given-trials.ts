import type { Job } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import type { Run } from "../schema/run.js";
import type { TrialSource } from "../trial/source.js";
import { Budget } from "./budget.js";
import { localAssignment } from "./local-assignment.js";
import { createRunFolder, finishRun, type StorablePlan, startRun, type Watcher } from "./run-folder.js";
import { Scheduler } from "./scheduler.js";
import type { TrialRunner } from "./trial-runner.js";

/** A trial whose replies are known beforehand. */
export interface GivenTrial {
  job: Job;
  replies: TrialSource;
  imported: Recording["imported"];
}

/** The plan's scenarios must be valid, and its blobs the runner's. The trials need not fill it. */
export type GivenPlan = Omit<StorablePlan, "states" | "resumed" | "from" | "imported">;

/** Writes an ordinary run from given replies, with no model. `atOnce` trials are recorded at a time. */
export async function runGivenTrials(
  plan: GivenPlan,
  trials: GivenTrial[],
  { runner, atOnce, watcher }: { runner: TrialRunner; atOnce: number; watcher: Watcher },
): Promise<Run> {
  const machines = { tools: await runner.toolbox.prepare(plan.arms), sandboxed: runner.executor.sandbox.confines };
  const writer = createRunFolder(plan.folder);
  try {
    const stored = { ...plan, states: new Map(), imported: { trials: trials.length } };
    const { log } = startRun(writer, stored, machines, watcher);
    const budget = new Budget({}, () => 0);
    const waiting = [...trials];
    const source = {
      requestLimit: atOnce,
      modelStillAnswers: async () => true,
      next() {
        const trial = waiting.shift();
        if (!trial || !budget.allowsMore()) return undefined;
        const { job, replies, imported } = trial;
        const assignment = localAssignment(job, replies, log, budget);
        const saveRecording = (recording: Recording): void => {
          recording.imported = imported;
          log.addRecording(recording);
        };
        return { ...assignment, saveRecording };
      },
    };
    // No server can be down, so failures in a row are no reason to leave the other trials out.
    const scheduler = new Scheduler();
    while (waiting.length > 0 && budget.allowsMore()) await scheduler.run(source, runner);
    budget.close();
    return await finishRun(writer, watcher);
  } finally {
    writer.close();
  }
}
