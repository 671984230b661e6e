export { readReply } from "./edit/read.js";
export type { ReadBlock, ReplyAnalysis, ReplyContext } from "./edit/types.js";
export { UserError } from "./record/errors.js";
export type { Recording } from "./record/recording.js";
export type { Run } from "./record/run.js";
export type { Scoring, Trial } from "./record/scoring.js";
export {
  CAUSES,
  type Cause,
  EFFECTS,
  type Effect,
  MATCHES,
  type Match,
  VERDICTS,
  type Verdict,
} from "./record/vocabulary.js";
export { buildReport, type Report } from "./report/report.js";
export type { RunRequest } from "./run/request.js";
export { type RunResult, runTrials, type Watcher } from "./run/run.js";
export { openRun } from "./store/open.js";
