import type { Job } from "../schema/job.js";
import type { RunLog } from "../store/run-log.js";
import type { TrialSource } from "../trial/source.js";
import type { Budget } from "./budget.js";
import type { Assignment } from "./run-trial.js";

/** A trial that is written straight to the run's log. If the budget stops it, its replies are kept for `--resume`. */
export function localAssignment(job: Job, replies: TrialSource, log: RunLog, budget: Budget): Assignment {
  const work = budget.begin();
  return {
    job,
    journal: log.journal(job),
    signal: work.signal,
    unscored: log.unscored(job),
    async replies(...request) {
      if (!budget.allowsMore()) work.abort();
      work.signal.throwIfAborted();
      return replies(...request);
    },
    saveRecording: (recording) => log.addRecording(recording),
    saveScoring(trial) {
      budget.end(work);
      log.addScoring(trial);
    },
    abandon(error) {
      budget.end(work);
      if (!work.signal.aborted) budget.fail(error);
    },
  };
}
