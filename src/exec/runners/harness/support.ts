import { posix } from "node:path";
import { blobText } from "../../../schema/blobs.js";
import type { SetAside } from "../../../schema/outcome.js";
import type { Tree } from "../../../schema/tree.js";
import { isRunnerConfig, isTestPath } from "../harness-files.js";
import { TEST_RUNNERS } from "../runners.js";
import { importedAmong, moduleName, NAMES_ITS_IMPORTS, namesIn } from "./imports.js";
import { type Context, taskOf, testsIn } from "./kind-of-file.js";
import { withSectionsOf } from "./sections.js";

const ASSERTS = /\b(assert|expect)/;
/** Other signs of a helper of the tests. They are too weak to have a file put back. */
const HELPER_TEXT = /AssertionError|\bshould\.|\.should\b/;
const HELPER_NAME = /helper|support|harness|fixture|driver|(^|\/)(check|verif)/i;

/**
 * Whether a file with an ordinary name only serves the tests: a runner's settings load it, or tests import its
 * assertions, and no other code uses it. It is `doubtful` if it imports the task's files or the reply's code imports
 * it, since a right answer may then have to change it.
 */
export function kindOfSupport(path: string, files: Tree, context: Context): SetAside["kind"] | "doubtful" | undefined {
  const { start, solved, blobs } = context;
  const entry = start[path];
  if (!entry || taskOf(context).length === 0 || !onlyServesTests(path, context)) return undefined;

  const loaded = isLoaded(path, context);
  if (!loaded && !ASSERTS.test(blobText(blobs, entry.blob))) return "doubtful";
  if (importersOf(path, codeIn(files, context), files, context).length > 0) return "doubtful";
  const used = importedAmong(codeIn(solved, context), [path], solved, blobs);
  if (taskOf(context).some((file) => used.has(file))) return "doubtful";
  return loaded ? "harness" : "test";
}

/** `helped` are the helpers through which the question has come to this file. */
function onlyServesTests(path: string, context: Context, helped: string[] = []): boolean {
  const { solved, blobs } = context;
  const entry = solved[path];
  if (!entry || !NAMES_ITS_IMPORTS.test(path) || taskOf(context).includes(path)) return false;
  const text = blobText(blobs, entry.blob);
  const loaded = isLoaded(path, context);
  if (!loaded && !ASSERTS.test(text) && !HELPER_TEXT.test(text) && !HELPER_NAME.test(path)) return false;

  const users = importersOf(path, codeIn(solved, context), solved, context).filter((user) => !helped.includes(user));
  if (users.length > 0) return users.every((user) => onlyServesTests(user, context, [...helped, path]));
  return loaded || importersOf(path, testsIn(context), solved, context).length > 0;
}

function importersOf(path: string, among: string[], tree: Tree, { blobs }: Context): string[] {
  return among.filter((other) => other !== path && importedAmong([path], [other], tree, blobs).size > 0);
}

function isLoaded(path: string, context: Context): boolean {
  return namesIn(runnerSettings(context)).includes(moduleName(path));
}

function codeIn(tree: Tree, { hiddenTests }: Context): string[] {
  const isCode = (path: string): boolean => !hiddenTests[path] && !isTestPath(path) && !isRunnerConfig(path);
  return Object.keys(tree).filter((path) => NAMES_ITS_IMPORTS.test(path) && isCode(path));
}

/** The text of the runners' own files, and of their parts of shared ones. */
function runnerSettings({ solved, blobs }: Context): string {
  const texts = Object.entries(solved).flatMap(([path, { blob }]) => {
    if (TEST_RUNNERS.some((runner) => runner.configFiles?.test(path))) return blobText(blobs, blob);
    const sections = TEST_RUNNERS.flatMap(({ sections = {} }) =>
      Object.entries(sections).flatMap(([name, keys]) => (name === posix.basename(path) ? keys : [])),
    );
    return sections.length > 0 ? withSectionsOf(path, "", blobText(blobs, blob), sections) : [];
  });
  return texts.join("\n");
}
