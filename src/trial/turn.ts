import type { Job } from "../schema/job.js";
import type { Tree } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import type { AiderPool } from "../tools/aider/process/pool.js";
import type { Recorder } from "./recorder.js";

/** What a trial is run with. */
export interface TrialTools extends ScoringTools {
  /** Needed by Aider arms alone. */
  pool?: AiderPool;
  signal: AbortSignal;
}

/** One message to an arm, which starts with no history. */
export interface Turn {
  job: Job;
  try: number;
  step: number;
  message: string;
  files: Tree;
  editable: string[];
  /** Paths among the documents and the files. */
  readOnly: string[];
  documents: Tree;
  /** The visible tests, where Aider is to run them. */
  testCommand?: string;
}

/** Sends the message, records the rounds that follow, and returns the files as they are left. */
export type TakeTurn = (turn: Turn, recorder: Recorder, tools: TrialTools) => Promise<Tree>;
