import { blobText } from "../../../schema/blobs.js";
import type { Tree } from "../../../schema/tree.js";
import { isTestPath } from "../harness-files.js";
import type { NamedText, Surroundings } from "../test-runner.js";
import { NAMES_ITS_IMPORTS } from "./imports.js";
import { type Context, taskOf, testsIn } from "./kind-of-file.js";

/** `files` are those to be tested. */
export function surroundingsOf(files: Tree, context: Context): Surroundings {
  const { solved, reach, hiddenTests, blobs } = context;
  const textsOf = (paths: string[], tree: Tree): NamedText[] =>
    paths.flatMap((path) => (tree[path] ? { path, text: blobText(blobs, tree[path].blob) } : []));
  const joined = (paths: string[]): string =>
    textsOf(paths, solved)
      .map(({ text }) => text)
      .join("\n");
  const isCode = (path: string): boolean => NAMES_ITS_IMPORTS.test(path);
  const task = taskOf(context).filter((path) => !hiddenTests[path] && !isTestPath(path));
  return {
    settings: () => `${reach.text}\n${joined(Object.keys(solved).filter((path) => /\.(ini|toml|cfg)$/.test(path)))}`,
    tests: () => joined(testsIn(context).filter(isCode)),
    texts: () => textsOf(Object.keys(files).filter(isCode), files),
    task: textsOf(task.filter(isCode), solved),
  };
}
