import type { TrialRunner } from "../runner/trial-runner.js";
import type { Job } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import type { Trial } from "../schema/scoring.js";
import { compareTrials, type ReplayComparison } from "./compare.js";
import { dependsOnFileOrder } from "./file-order.js";
import { BROKE_OFF, recordedReplies, type Swap } from "./replies.js";

export interface ReplayedTrial {
  replayed: Trial;
  comparison: ReplayComparison;
}

/**
 * Records `job` again on a trial's replies, and judges it. Further tries follow the tests that the model was shown,
 * while the verdict comes from the tests of the latest scoring.
 */
export async function replayTrial(trial: Trial, job: Job, runner: TrialRunner, swap?: Swap): Promise<ReplayedTrial> {
  const replies = recordedReplies(trial.recording, runner.blobs, swap);
  const recording = await runner.record(job, replies.source);
  if (recording.error?.message === BROKE_OFF) recording.error = trial.recording.error;
  const replayed = { recording, scoring: await runner.score(recording, trial.scoring.scenario) };
  const tools = runner.tools(job.scenario.blob);
  const fixedPath = ranAtFixedPath(trial.recording) && ranAtFixedPath(recording);
  const orderDependent = !fixedPath && (await dependsOnFileOrder(recording, tools));
  return { replayed, comparison: compareTrials(trial, replayed, replies, tools.scenario.files, orderDependent) };
}

/** Only bubblewrap can show the repository at the same path on every machine. */
function ranAtFixedPath({ sandboxed, sandbox = "bubblewrap" }: Recording): boolean {
  return sandboxed && sandbox === "bubblewrap";
}
