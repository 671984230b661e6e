import type { TrialRunner } from "../runner/trial-runner.js";
import type { Job } from "../schema/job.js";
import type { Trial } from "../schema/scoring.js";
import { type Comparison, compareTrials } from "./compare.js";
import { dependsOnFileOrder } from "./file-order.js";
import { BROKE_OFF, recordedReplies, type Swap } from "./replies.js";

/**
 * Records `job` again on a trial's replies, and judges it. Further tries follow the tests that the model was shown,
 * while the verdict comes from the tests of the latest scoring.
 */
export async function replayTrial(
  trial: Trial,
  job: Job,
  bench: TrialRunner,
  swap?: Swap,
): Promise<{ replayed: Trial; comparison: Comparison }> {
  const replies = recordedReplies(trial.recording, bench.blobs, swap);
  const recording = await bench.record(job, replies.source);
  if (recording.error?.message === BROKE_OFF) recording.error = trial.recording.error;
  const replayed = { recording, scoring: await bench.score(recording, trial.scoring.scenario) };
  const tools = bench.tools(job.scenario.blob);
  const fixedPath = trial.recording.sandboxed && recording.sandboxed;
  const orderDependent = !fixedPath && (await dependsOnFileOrder(recording, tools));
  return { replayed, comparison: compareTrials(trial, replayed, replies, tools.scenario.files, orderDependent) };
}
