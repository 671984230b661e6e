import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { type Blobs, blobText } from "../../../schema/blobs.js";
import type { SetAside } from "../../../schema/outcome.js";
import { applyChanges, type Changes, changesBetween, type Tree, withText } from "../../../schema/tree.js";
import { isRunnerConfig, isTestPath } from "../harness-files.js";
import { TEST_RUNNERS } from "../runners.js";
import { restoreDoctests } from "../source/doctests.js";
import { restoreJsTests } from "../source/js-tests.js";
import { withoutPatches } from "../source/patches.js";
import { restorePythonTests } from "../source/python-tests.js";
import type { SourceFile, Surroundings } from "../test-runner.js";
import { importedAmong } from "./imports.js";
import { type Context, type Harness, holdsSharedSettings, isTestOfTask, kindOf } from "./kind-of-file.js";
import { type Reach, reachOf } from "./reach.js";
import { withSectionsOf } from "./sections.js";
import { kindOfSupport } from "./support.js";
import { surroundingsOf } from "./surroundings.js";

export interface Restored {
  files: Tree;
  setAside: SetAside[];
  /** The scenario's version of each file that could be a part of the answer, or of the tests. `files` has the reply's. */
  doubtful: Changes;
}

/** These hold for a language, whichever runner loads the file. */
const SOURCE_RULES = [restoreDoctests, withoutPatches, restorePythonTests, restoreJsTests];

/**
 * The files to test: a reply's code, with the scenario's own tests and all that runs them.
 *
 * A file of the harness, such as conftest.py, is put back whole, and so is a test. A file that holds both, such as
 * package.json or a Rust source file, is put back in part. Say a reply adds `src/round.js` and `test/round.test.js`,
 * and sets `exports` and `scripts.test` in package.json: the source file and `exports` count, and the rest does not.
 */
export async function restoreHarness(files: Tree, harness: Harness, blobs: Blobs): Promise<Restored> {
  const { start, reference, hiddenTests, command, cwd } = harness;
  const solved = applyChanges(start, reference, hiddenTests);
  const context = { ...harness, solved, blobs, reach: reachOf(command, { files: solved, blobs, cwd }) };
  const byReply = Object.keys(changesBetween(start, files));
  const touched = [...new Set([...byReply, ...Object.keys(changesBetween(start, solved))])].sort();
  const wholeFiles = wholeFilesAmong(touched, files, context);
  const surroundings = surroundingsOf(applyChanges(files, hiddenTests), context);

  let restored = { ...files };
  const setAside: SetAside[] = [];
  const doubtful: Changes = {};
  for (const path of touched) {
    const kind = wholeFiles.get(path);
    if (kind === "doubtful") {
      if (files[path]?.blob !== solved[path]?.blob) doubtful[path] = solved[path] ?? null;
      continue;
    }
    if (kind) {
      restored = applyChanges(restored, { [path]: solved[path] ?? null });
      if (byReply.includes(path) && files[path]?.blob !== solved[path]?.blob) setAside.push({ path, kind });
      continue;
    }
    const file = sourceFile(path, files, context);
    const text = file && (await restoreParts(file, context, surroundings));
    if (!file || text === undefined || text === file.reply) continue;
    restored = withText(restored, { [path]: text }, blobs);
    // Where the reply left those parts as they were, only the reference has changed them.
    if ((await restoreParts({ ...file, solved: file.start }, context, surroundings)) !== file.reply) {
      setAside.push({ path, kind: holdsSharedSettings(path) ? "harness" : "test" });
    }
  }
  return { files: restored, setAside, doubtful };
}

/** A file that the reply's code imports is code, whatever its name. */
function wholeFilesAmong(paths: string[], files: Tree, context: Context): Map<string, SetAside["kind"] | "doubtful"> {
  const kinds = new Map<string, SetAside["kind"] | "doubtful">();
  for (const path of paths) {
    const kind = kindOf(path, files, context) ?? kindOfSupport(path, files, context);
    if (kind) kinds.set(path, kind);
    else if (isTestOfTask(path, context)) kinds.set(path, "doubtful");
  }
  const code = paths.filter((path) => !kinds.has(path) || kinds.get(path) === "doubtful");
  const maybeHelpers = paths.filter((path) => kinds.get(path) === "test" && !context.solved[path]);
  for (const helper of importedAmong(maybeHelpers, code, files, context.blobs)) kinds.delete(helper);
  return kinds;
}

function sourceFile(path: string, files: Tree, { start, solved, blobs }: Context): SourceFile | undefined {
  const entry = files[path];
  if (!entry || entry.mode === "symlink" || !isUtf8(blobs.get(entry.blob))) return undefined;
  const textIn = (tree: Tree): string => (tree[path] ? blobText(blobs, tree[path].blob) : "");
  return { path, start: textIn(start), solved: textIn(solved), reply: textIn(files) };
}

async function restoreParts(file: SourceFile, context: Context, surroundings: Surroundings): Promise<string> {
  if (holdsSharedSettings(file.path)) {
    return withSectionsOf(file.path, file.reply, file.solved, sectionsOf(file, context.reach));
  }
  // The reference changes this file, so its tests and hooks are what the task asks for.
  const isTests = (isTestPath(file.path) || isRunnerConfig(file.path)) && context.solved[file.path];
  const rules = [
    ...(isTests ? [] : SOURCE_RULES),
    ...TEST_RUNNERS.flatMap((runner) => runner.restoreInlineTests ?? []),
  ];
  let text = file.reply;
  for (const rule of rules) text = await rule({ ...file, reply: text }, surroundings);
  return text;
}

/** A section that the reference changes, of a runner that the command does not start, is part of the task. */
function sectionsOf({ path, start, solved }: SourceFile, reach: Reach): string[][] {
  const name = posix.basename(path);
  const scripts = name === "package.json" ? [...reach.packageScripts].map((script) => ["scripts", script]) : [];
  const ofRunners = TEST_RUNNERS.flatMap((runner) =>
    (runner.sections?.[name] ?? []).filter(
      (keys) => runner.command.test(reach.text) || withSectionsOf(path, start, solved, [keys]) === start,
    ),
  );
  return [...scripts, ...ofRunners];
}
