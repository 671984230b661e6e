import type { Executor } from "../../exec/executor.js";
import type { Blobs } from "../../schema/blobs.js";
import type { Check, SetAside } from "../../schema/outcome.js";
import type { Scenario } from "../../schema/scenario.js";
import type { Tree } from "../../schema/tree.js";

export interface ScoringTools {
  scenario: Scenario;
  executor: Executor;
  blobs: Blobs;
}

export interface Ruling {
  verdict: "no-edit" | "undetermined" | "both";
  reason: string;
}

export interface Evaluation {
  /** The files pass when all of these do. */
  checks: Check[];
  scores: Record<string, number>;
  lists: Record<string, string[]>;
  output: string;
  setAside?: SetAside[];
  flaky?: string[];
  /** Set where the files fail, and the kind knows that wrong logic is not the whole reason. */
  ruling?: Ruling;
  /** Set where the files fail only by the form of the answer: the same files, with the answer out of its wrapping. */
  unwrapped?: Tree;
}

/** How one kind of scenario is judged. */
export interface Scorer {
  /** `files` is a whole repository. Unless `graded`, only the checks are wanted, and costly scores may be left out. */
  evaluate(files: Tree, tools: ScoringTools, graded: boolean): Promise<Evaluation>;
  /** What is wrong with a scenario of this kind, beyond what is checked for every kind. */
  validate?(tools: ScoringTools): Promise<string[]>;
}
