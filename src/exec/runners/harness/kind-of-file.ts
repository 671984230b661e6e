import { posix } from "node:path";
import { type Blobs, blobText } from "../../../schema/blobs.js";
import type { SetAside } from "../../../schema/outcome.js";
import type { Tree } from "../../../schema/tree.js";
import { declaresTests, isRunnerConfig, isTestPath } from "../harness-files.js";
import { TEST_RUNNERS } from "../runners.js";
import type { Reach } from "./reach.js";

/** What decides how a reply's code is tested. With no reference and no hidden tests, both are `{}`. */
export interface Harness {
  start: Tree;
  reference: Tree;
  hiddenTests: Tree;
  /** The files that the task asks to have edited. */
  editable: string[];
  command: string;
  cwd?: string;
}

export interface Context extends Harness {
  /** The start, with the reference and the hidden tests laid over it. */
  solved: Tree;
  reach: Reach;
  blobs: Blobs;
}

const TEST_WORDS = /assert|expect|should|\btest(ing)?\b/i;

/** Whether a whole file is the scenario's, as part of its harness or as a test. `undefined` if it is the reply's. */
export function kindOf(path: string, files: Tree, context: Context): SetAside["kind"] | undefined {
  const { start, solved, hiddenTests, editable, reach, blobs, cwd = "" } = context;
  const fromCwd = posix.relative(`/${cwd}`, `/${path}`);
  const runsTests = isRunnerConfig(path) || isRunnerConfig(fromCwd) || reach.scripts.has(path);
  if (hiddenTests[path]) return runsTests ? "harness" : "test";
  if (holdsSharedSettings(path) && !runsTests) return undefined;

  const isEditable = editable.includes(path);
  // What the reference changes is the task. To put it back would be to hand the reply a part of the solution.
  const isSolution = start[path]?.blob !== solved[path]?.blob;
  if (isSolution) {
    if (isEditable) return undefined;
    if (configuresRunnerInUse(path, reach)) return "harness";
    return holdsTests(path, context) && changesOtherCode(context) ? "test" : undefined;
  }

  if (runsTests) return isEditable && reach.innerScripts.has(path) ? undefined : "harness";
  // A file that the task asks to have edited may only be named like a test, as testimonials.py is.
  const isSource = isEditable && !TEST_WORDS.test(start[path] ? blobText(blobs, start[path].blob) : "");
  if (isTestPath(path) && !isSource) return "test";
  const added = start[path] || isEditable ? undefined : files[path];
  if (added && declaresTests(path, blobText(blobs, added.blob))) return "test";
  return reach.named.has(path) && !isEditable ? "harness" : undefined;
}

/**
 * Whether a file among the tests is part of the task, and could also decide how the rest of it is tested: tests that
 * the task asks to have edited, or a helper of the tests that the reference changes unasked.
 */
export function isTestOfTask(path: string, context: Context): boolean {
  const { start, solved, editable, command } = context;
  if (!isTestPath(path) || start[path]?.blob === solved[path]?.blob || !changesOtherCode(context)) return false;
  // A bundled runner runs only the hidden tests.
  return !editable.includes(path) || (holdsTests(path, context) && !command.includes("PATCHBENCH_RUNTIME"));
}

export function taskOf({ editable, reference }: Harness): string[] {
  return [...new Set([...editable, ...Object.keys(reference)])];
}

export function testsIn({ solved, hiddenTests }: Context): string[] {
  return Object.keys(solved).filter((path) => hiddenTests[path] || isTestPath(path));
}

/** Whether a runner's settings are only a part of the file, as they are of package.json. */
export function holdsSharedSettings(path: string): boolean {
  return TEST_RUNNERS.some(({ sections = {} }) => Object.hasOwn(sections, posix.basename(path)));
}

function holdsTests(path: string, { solved, blobs }: Context): boolean {
  const entry = solved[path];
  if (!entry || !isTestPath(path)) return false;
  return path.endsWith("_test.go") || declaresTests(path, blobText(blobs, entry.blob));
}

/** Where the reference changes nothing but tests, to write those is the whole task. */
function changesOtherCode({ reference }: Context): boolean {
  return Object.keys(reference).some((path) => !isTestPath(path));
}

function configuresRunnerInUse(path: string, reach: Reach): boolean {
  return TEST_RUNNERS.some((runner) => runner.configFiles?.test(path) && runner.command.test(reach.text));
}
