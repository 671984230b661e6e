import type { Job } from "../schema/job.js";
import type { Journal } from "../schema/journal.js";
import type { Recording } from "../schema/recording.js";
import type { Scoring, Trial } from "../schema/scoring.js";
import type { TrialSource } from "../trial/source.js";
import type { TrialRunner } from "./trial-runner.js";

/** A trial that has been handed to this machine: where its replies come from, and where its results go. */
export interface Assignment {
  job: Job;
  replies: TrialSource;
  /** Saves each reply as it arrives, and holds those of an earlier start. */
  journal: Journal;
  /** Comes when the trial is no longer wanted. */
  signal: AbortSignal;
  /** Set where a stopped run recorded the trial, and had no time to score it. */
  unscored?: Recording;
  saveRecording(recording: Recording): void | Promise<void>;
  saveScoring(trial: Trial): void | Promise<void>;
  /** The trial was stopped, or this machine could not finish it. */
  abandon(error: unknown): void | Promise<void>;
}

/** Runs `tests` when the machine has room for them. */
export type QueueTests = (recording: Recording, tests: () => Promise<Scoring>) => Promise<Scoring>;

/**
 * One trial, from start to end.
 *
 * ```
 * scenario -> throwaway git repo -> tool <-> recording proxy <-> model        1. trial/, tools/, model/
 *                                    |             | snapshots the files before each request
 *                                    v             v
 *                              final files       rounds                       2. store/
 *                                    |             | reading -> extracted code
 *                                    v             v
 *                             one executor, in a sandbox -> verdict           3. score/, edit/, exec/
 * ```
 */
export async function runTrial(assignment: Assignment, runner: TrialRunner, queueTests: QueueTests): Promise<void> {
  const { job, replies, journal, signal, unscored } = assignment;
  try {
    // 1. Let the tool work on the scenario, and write down what happens. Nothing is judged yet.
    const recording = unscored ?? (await runner.record(job, replies, { journal, signal }));
    // 2. Save that first, so that the trial can be judged later, whatever happens next.
    if (!unscored) await assignment.saveRecording(recording);
    // 3. Test the final files, and the code extracted from the replies. The two results give the verdict.
    const scoring = await queueTests(recording, () => runner.score(recording));
    await assignment.saveScoring({ recording, scoring });
  } catch (error) {
    await assignment.abandon(error);
  }
}
