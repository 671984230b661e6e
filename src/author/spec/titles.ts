import type { Blobs } from "../../schema/blobs.js";
import { type Tree, treeText } from "../../schema/tree.js";
import { loadSyntax } from "../../syntax/parser.js";
import { pick } from "../draft.js";
import { isTestFile } from "../file-roles.js";
import type { TestedChange } from "../from-commit.js";

/**
 * The titles of the tests that a change turns green. Where they did not even load before it, as when Go misses a
 * function, that is all of them. Then only the tests that the change adds or alters are named, if there are any.
 */
export async function titlesToPass(change: TestedChange, blobs: Blobs): Promise<string[]> {
  if (change.workspace.test.report === "exit-code") return [];
  const passedBefore = new Map(change.before.checks.map(({ name, passed }) => [name, passed]));
  const titles = change.after.checks.map(({ name }) => name).filter((name) => !passedBefore.get(name));
  const oldText = Object.values(treeText(pick(change.files, mayHoldTests), blobs)).join("\n");
  const altered = await alteredDefinitions({ ...change.tests, ...change.inlineTests }, oldText, blobs);
  const isTouched = (title: string): boolean => {
    const parts = title.replace(/\[.*$/s, "").split(/ > |::|\//);
    return parts.some((part) => altered.has(part)) || !oldText.includes(parts.at(-1) ?? "");
  };
  const meant = titles.filter((title) => passedBefore.has(title) || isTouched(title));
  return meant.length > 0 ? meant : titles;
}

function mayHoldTests(path: string): boolean {
  return isTestFile(path) || path.endsWith(".rs");
}

async function alteredDefinitions(tests: Tree, oldText: string, blobs: Blobs): Promise<Set<string>> {
  const syntax = await loadSyntax(Object.keys(tests));
  const names = Object.entries(treeText(tests, blobs)).flatMap(([path, text]) =>
    (syntax.definitions(path, text) ?? [])
      .filter(({ kind, start, end }) => kind === "function" && !oldText.includes(text.slice(start, end)))
      .map(({ name }) => name.replace(/.*\./, "")),
  );
  return new Set(names);
}
