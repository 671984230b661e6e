import { packagePath } from "../../../../src/base/package.js";
import { shellWord } from "../../../../src/base/plain-text.js";
import { Executor } from "../../../../src/exec/executor.js";
import { type Sandbox, UNCONFINED } from "../../../../src/exec/sandbox/sandbox.js";
import { memoryBlobs } from "../../../../src/schema/blobs.js";
import type { Scenario, TestSettings } from "../../../../src/schema/scenario.js";
import { withText } from "../../../../src/schema/tree.js";
import { codeScorer } from "../../../../src/score/kinds/code/scorer.js";

type Texts = Record<string, string>;

export interface Sketch extends Partial<TestSettings> {
  files: Texts;
  tests: Texts;
  reference: Texts;
  edit?: string[];
  /** Whether the project has patchbench's own packages, which hold the test runners. */
  packages?: boolean;
}

/** A scenario made of texts, and a function that judges an answer to it. */
export function judgeOf({ files, tests, reference, edit, packages, ...test }: Sketch, sandbox: Sandbox = UNCONFINED) {
  const blobs = memoryBlobs();
  const tree = (texts: Texts) => withText({}, texts, blobs);
  const step = { message: "Fix it.", edit: edit ?? Object.keys(reference), planning: false };
  const link = `ln -s ${shellWord(packagePath("node_modules"))} node_modules`;
  const scenario: Scenario = {
    suite: "test",
    name: "sketch",
    kind: "code",
    tags: [],
    files: tree(files),
    read: [],
    prompts: [{ name: "spec", documents: {}, steps: [step], needs: [] }],
    test: { command: ":", report: "auto", timeout: 300, memory: 4096, ...test },
    setup: packages ? { command: link, timeout: 300 } : undefined,
    tests: tree(tests),
    reference: tree(reference),
    bugs: {},
    solutions: {},
    outOfScope: [],
    rules: {},
    options: {},
  };
  const tools = { scenario, blobs, executor: new Executor(sandbox, blobs) };
  const judge = async (answer: Texts) => {
    const evaluation = await codeScorer.evaluate({ ...scenario.files, ...tree(answer) }, tools);
    const { checks } = evaluation;
    const failed = checks.filter((check) => !check.passed).map((check) => check.name);
    return { ...evaluation, names: checks.map((check) => check.name), failed };
  };
  return Object.assign(judge, { tools });
}
