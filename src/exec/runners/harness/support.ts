import { posix } from "node:path";
import { blobText } from "../../../schema/blobs.js";
import type { SetAside } from "../../../schema/outcome.js";
import type { Tree } from "../../../schema/tree.js";
import { isRunnerConfig, isTestPath } from "../harness-files.js";
import { TEST_RUNNERS } from "../runners.js";
import { importedAmong, moduleName, NAMES_ITS_IMPORTS, namesIn } from "./imports.js";
import type { Context } from "./kind-of-file.js";
import { withSectionsOf } from "./sections.js";

const ASSERTS = /\b(assert|expect)/;

/**
 * Whether a file with an ordinary name only serves the tests: a runner's settings load it, or tests import its
 * assertions. It is code after all if other code imports it, or if it imports the task's files, since a right answer
 * may then have to change it.
 */
export function kindOfSupport(path: string, files: Tree, context: Context): SetAside["kind"] | undefined {
  const { start, solved, reference, editable, blobs } = context;
  const task = [...editable, ...Object.keys(reference)];
  const entry = start[path];
  if (!entry || !NAMES_ITS_IMPORTS.test(path) || task.length === 0 || task.includes(path)) return undefined;

  const isImportedBy = (importers: string[], tree: Tree): boolean =>
    importedAmong([path], importers, tree, blobs).size > 0;
  const isLoaded = namesIn(runnerSettings(context)).includes(moduleName(path));
  const assertsForTests = ASSERTS.test(blobText(blobs, entry.blob)) && isImportedBy(testsIn(context), solved);
  if (!isLoaded && !assertsForTests) return undefined;

  const otherCode = (tree: Tree): string[] => codeIn(tree, context).filter((other) => other !== path);
  if (isImportedBy(otherCode(files), files)) return undefined;
  const used = importedAmong(otherCode(solved), [path], solved, blobs);
  if (task.some((file) => used.has(file))) return undefined;
  return isLoaded ? "harness" : "test";
}

function testsIn({ solved, hiddenTests }: Context): string[] {
  return Object.keys(solved).filter((path) => hiddenTests[path] || isTestPath(path));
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
