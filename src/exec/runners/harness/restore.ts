import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { type Blobs, blobText } from "../../../schema/blobs.js";
import type { SetAside } from "../../../schema/outcome.js";
import { applyChanges, changesBetween, type Tree, withText } from "../../../schema/tree.js";
import { TEST_RUNNERS } from "../runners.js";
import type { SourceFile } from "../test-runner.js";
import { importedAmong } from "./imports.js";
import { type Context, type Harness, holdsSharedSettings, kindOf } from "./kind-of-file.js";
import { type Reach, reachOf } from "./reach.js";
import { withSectionsOf } from "./sections.js";
import { kindOfSupport } from "./support.js";

/**
 * The files to test: a reply's code, with the scenario's own tests and all that runs them.
 *
 * A file of the harness, such as conftest.py, is put back whole, and so is a test. A file that holds both, such as
 * package.json or a Rust source file, is put back in part. Say a reply adds `src/round.js` and `test/round.test.js`,
 * and sets `exports` and `scripts.test` in package.json: the source file and `exports` count, and the rest does not.
 */
export async function restoreHarness(
  files: Tree,
  harness: Harness,
  blobs: Blobs,
): Promise<{ files: Tree; setAside: SetAside[] }> {
  const { start, reference, hiddenTests, command, cwd } = harness;
  const solved = applyChanges(start, reference, hiddenTests);
  const context = { ...harness, solved, blobs, reach: reachOf(command, { files: solved, blobs, cwd }) };
  const byReply = Object.keys(changesBetween(start, files));
  const touched = [...new Set([...byReply, ...Object.keys(changesBetween(start, solved))])].sort();
  const wholeFiles = wholeFilesAmong(touched, files, context);

  let restored = { ...files };
  const setAside: SetAside[] = [];
  for (const path of touched) {
    const kind = wholeFiles.get(path);
    if (kind) {
      restored = applyChanges(restored, { [path]: solved[path] ?? null });
      if (byReply.includes(path) && files[path]?.blob !== solved[path]?.blob) setAside.push({ path, kind });
      continue;
    }
    const file = sourceFile(path, files, context);
    const text = file && (await restoreParts(file, context));
    if (!file || text === undefined || text === file.reply) continue;
    restored = withText(restored, { [path]: text }, blobs);
    // Where the reply left those parts as they were, only the reference has changed them.
    if ((await restoreParts({ ...file, solved: file.start }, context)) !== file.reply) {
      setAside.push({ path, kind: holdsSharedSettings(path) ? "harness" : "test" });
    }
  }
  return { files: restored, setAside };
}

/** A file that the reply's code imports is code, whatever its name. */
function wholeFilesAmong(paths: string[], files: Tree, context: Context): Map<string, SetAside["kind"]> {
  const kinds = new Map<string, SetAside["kind"]>();
  for (const path of paths) {
    const kind = kindOf(path, files, context) ?? kindOfSupport(path, files, context);
    if (kind) kinds.set(path, kind);
  }
  const code = paths.filter((path) => !kinds.has(path));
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

async function restoreParts(file: SourceFile, context: Context): Promise<string> {
  if (holdsSharedSettings(file.path)) {
    return withSectionsOf(file.path, file.reply, file.solved, sectionsOf(file, context.reach));
  }
  const settings = settingsText(context);
  let text = file.reply;
  for (const runner of TEST_RUNNERS) {
    text = (await runner.restoreInlineTests?.({ ...file, reply: text }, settings)) ?? text;
  }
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

function settingsText({ reach, solved, blobs }: Context): string {
  const settings = Object.entries(solved).filter(([path]) => /\.(ini|toml|cfg)$/.test(path));
  return [reach.text, ...settings.map(([, { blob }]) => blobText(blobs, blob))].join("\n");
}
