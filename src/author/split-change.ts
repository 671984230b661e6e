import { isUtf8 } from "node:buffer";
import { UserError } from "../base/errors.js";
import { isRunnerConfig } from "../exec/runners/harness-files.js";
import { isLockFile } from "../exec/setup/manifests.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { languageOf } from "../syntax/languages.js";
import { pick } from "./draft.js";
import { codeNamedLikeTests, isMedia, isProse, isTestFile } from "./file-roles.js";

/** A change, as the parts of a scenario. */
export interface SplitChange {
  files: Tree;
  tests: Tree;
  reference: Tree;
  /** The files that a model is asked to change or to create. */
  targets: string[];
}

/** A change that no model could make through Aider. */
export class UnwritableChange extends UserError {}

/** The start is the files before the change. Its tests are hidden, and the rest of it is the reference. */
export function splitChange(before: Tree, after: Tree, blobs: Blobs, warn: (message: string) => void): SplitChange {
  const changed = pick(after, (path) => before[path]?.blob !== after[path]?.blob);
  const isLink = (path: string): boolean => [before[path], after[path]].some((entry) => entry?.mode === "symlink");
  const isText = (path: string): boolean =>
    [before[path], after[path]].every((entry) => !entry || isUtf8(blobs.get(entry.blob)));

  const onlyNamedSo = codeNamedLikeTests(Object.keys(changed), after, blobs);
  const isTest = (path: string): boolean => isTestFile(path) && !onlyNamedSo.has(path);

  // What comes with the tests is given to every answer, so it must hold nothing of the solution.
  const isGiven = (path: string): boolean =>
    isTest(path) || isRunnerConfig(path) || isLockFile(path) || isMedia(path) || isLink(path);
  const tests = pick(changed, isGiven);
  const reference = pick(changed, (path) => !isGiven(path) && isText(path));
  for (const path of Object.keys(changed).filter((each) => !tests[each] && !reference[each])) {
    const problem = `${path} is not UTF-8, so Aider can neither show nor change it.`;
    if (languageOf(path) || Object.keys(reference).length === 0) throw new UnwritableChange(problem);
    warn(`${problem} It stays as it was before the change.`);
  }
  if (Object.keys(reference).length === 0) {
    throw new UnwritableChange("This change adds or alters nothing but tests, so there is nothing for a model to do.");
  }

  // No model can delete a file. A test that the change deletes would fail for ever, so it goes from the start.
  const files = pick(before, (path) => Boolean(after[path]) || !isTestFile(path));
  const undeleted = Object.keys(files).filter((path) => !after[path]);
  if (undeleted.length > 0) warn(`The change deletes files, which stay in the scenario: ${undeleted.join(", ")}.`);
  const code = Object.keys(reference).filter((path) => !isProse(path));
  return { files, tests, reference, targets: code.length > 0 ? code : Object.keys(reference) };
}
