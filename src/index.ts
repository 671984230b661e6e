export { buildReport, type Report } from "./analysis/report.js";
export { UserError } from "./base/errors.js";
export { readReply } from "./edit/read.js";
export type { ReadBlock, ReplyAnalysis, ReplyContext } from "./edit/types.js";
export type { RunRequest } from "./plan/request.js";
export { type RunResult, runTrials } from "./run.js";
export type { Watcher } from "./runner/run-folder.js";
export type { Recording } from "./schema/recording.js";
export type { Run } from "./schema/run.js";
export type { Scoring, Trial } from "./schema/scoring.js";
export {
  CAUSES,
  type Cause,
  EFFECTS,
  type Effect,
  MATCHES,
  type Match,
  VERDICTS,
  type Verdict,
} from "./schema/vocabulary.js";
export { openRun } from "./store/open.js";
