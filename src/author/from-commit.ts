import { basename, posix } from "node:path";
import type { Executor, Workspace } from "../exec/executor.js";
import { cargoTest } from "../exec/runners/cargo-test.js";
import { runTests, type TestRun } from "../exec/runners/run-tests.js";
import type { Blobs } from "../schema/blobs.js";
import { applyChanges, type Tree, treeText, withText } from "../schema/tree.js";
import { findCommands } from "./commands/find-commands.js";
import { pick, type ScenarioDraft } from "./draft.js";
import { isTestFile, withoutSuites } from "./file-roles.js";
import { gitAnswer } from "./git.js";
import { isInScope, type Project } from "./project.js";
import type { Span } from "./span.js";
import type { SpecModel } from "./spec/model-spec.js";
import { writeSpec } from "./spec/write-spec.js";
import { type SplitChange, splitChange } from "./split-change.js";
import { chooseCommands, measureTests, type TestCommands, type TestOptions } from "./test-options.js";
import { readCommit } from "./user-repo.js";

/** A change from the user's history, and how to test it. */
export interface CommitChange extends SplitChange {
  project: Project;
  span: Span;
  commands: TestCommands;
  /** The starting files whose inline tests the change alters, with the new tests in place. */
  inlineTests: Tree;
}

/** What the tests did after a change, and before it. */
export interface TestedChange extends CommitChange {
  workspace: Workspace;
  after: TestRun;
  before: TestRun;
}

/** Reads a change and finds its commands. It runs none of its code. */
export async function readChange(
  project: Project,
  span: Span,
  options: TestOptions,
  blobs: Blobs,
  warn: (message: string) => void,
): Promise<CommitChange> {
  const before = withoutSuites(await readCommit(project.root, span.before, blobs, () => {}));
  const after = withoutSuites(await readCommit(project.root, span.after, blobs, warn));
  const module = await borrowGoModule(project, before, blobs);
  const change = splitChange({ ...before, ...module }, { ...module, ...after }, blobs, warn);
  const solved = applyChanges(change.files, change.reference, change.tests);
  const inlineTests = await withInlineTests(change, blobs);
  const changedTests = Object.keys(change.tests).filter(isTestFile);
  const search = {
    near: [...changedTests, ...change.targets].filter((path) => isInScope(path, project)),
    testFiles: Object.keys(inlineTests).length > 0 ? [] : relatedTests([...changedTests, ...change.targets], solved),
    // The user's own command was written for the root, unless --cwd says otherwise.
    cwd: options.cwd ?? (options.test ? "." : undefined),
  };
  const commands = chooseCommands(options, findCommands(solved, search, blobs));
  return { ...change, project, span, commands, inlineTests };
}

export function changesTests({ tests, inlineTests }: CommitChange): boolean {
  return Object.keys(tests).some(isTestFile) || Object.keys(inlineTests).length > 0;
}

export async function testChange(change: CommitChange, executor: Executor): Promise<TestedChange> {
  const { files, tests, reference, inlineTests } = change;
  const { workspace, solved } = await measureTests(change.commands, { files, tests, reference }, executor);
  const before = await runTests(executor, workspace, applyChanges(files, inlineTests, tests));
  return { ...change, workspace, after: solved, before };
}

export async function draftFromChange(change: TestedChange, blobs: Blobs, model?: SpecModel): Promise<ScenarioDraft> {
  const { project, span, files, tests, reference, targets, workspace } = change;
  const ends = [span.before, span.after].map((commit) => commit.slice(0, 10)).join("..");
  return {
    settings: {
      description: `${basename(project.root)}, ${ends}${model ? `. The spec is model-written, by ${model.name}.` : ""}`,
      repo: "./repo",
      task: "Make the change that spec.md describes.",
      edit: targets.filter((path) => files[path]),
      tags: model ? ["from-commit", "model-written-spec"] : ["from-commit"],
      setup: workspace.setup?.command,
      test: workspace.test,
    },
    spec: await writeSpec(change, blobs, model),
    parts: { repo: files, tests, reference },
  };
}

/** Today's Go builds nothing without a go.mod, so a commit from before the project had one gets the present one. */
async function borrowGoModule({ root }: Project, files: Tree, blobs: Blobs): Promise<Tree> {
  const paths = Object.keys(files);
  if (!paths.some((path) => path.endsWith(".go")) || paths.some((path) => posix.basename(path) === "go.mod")) return {};
  const texts: Record<string, string> = {};
  for (const name of ["go.mod", "go.sum"]) {
    const text = await gitAnswer(root, ["cat-file", "blob", `HEAD:./${name}`]);
    if (text) texts[name] = `${text}\n`;
  }
  return withText({}, texts, blobs);
}

/** Rust keeps unit tests in the file that they test. */
async function withInlineTests({ files, reference }: SplitChange, blobs: Blobs): Promise<Tree> {
  const rust = pick(reference, (path) => path.endsWith(".rs"));
  const starts = treeText(
    pick(files, (path) => path in rust),
    blobs,
  );
  const texts: Record<string, string> = {};
  for (const [path, solved] of Object.entries(treeText(rust, blobs))) {
    const start = starts[path] ?? "";
    const text = await cargoTest.restoreInlineTests?.({ path, start, solved, reply: start });
    if (text !== undefined && text !== start) texts[path] = text;
  }
  return withText({}, texts, blobs);
}

/** The tests named after a changed file: `test_cart.py` and `cart.spec.ts` for `cart.py`, or for a snapshot of theirs. */
function relatedTests(changed: string[], files: Tree): string[] {
  const subjectOf = (path: string): string => posix.basename(path).replace(/^test_|(_test)?\..*$/g, "");
  const subjects = new Set(changed.map(subjectOf));
  return Object.keys(files).filter((path) => isTestFile(path) && subjects.has(subjectOf(path)));
}
