import type { TestRun } from "../../exec/runners/run-tests.js";
import { applyChanges, type Tree } from "../../schema/tree.js";
import * as hidden from "./code/hidden-tests.js";
import type { ScoringTools } from "./scorer.js";

export { BrokenReference } from "./code/reference.js";
export { codeScorer } from "./code/scorer.js";

export function runHiddenTests(files: Tree, tools: ScoringTools, fresh = false): Promise<TestRun> {
  return hidden.runHiddenTests(applyChanges(files, tools.scenario.tests), tools, fresh);
}
