import { didYouMean } from "../base/suggest.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import type { Scenario } from "../schema/scenario.js";
import { applyChanges, changesBetween, type Tree } from "../schema/tree.js";
import { loadSyntax } from "../syntax/parser.js";

/** The entries of `outOfScope` that these files change. Line ends and blank lines do not count. */
export async function changedOutOfScope(scenario: Scenario, files: Tree, blobs: Blobs): Promise<string[]> {
  const changed = Object.keys(changesBetween(scenario.files, files));
  const found: string[] = [];
  for (const scope of scenario.outOfScope) {
    const [path, name] = partsOf(scope);
    for (const file of changed.filter((each) => each === path || each.startsWith(`${path}/`))) {
      const before = await textOf(scenario.files, file, name, blobs);
      const after = await textOf(files, file, name, blobs);
      if (before !== after && !found.includes(scope)) found.push(scope);
    }
  }
  return found;
}

/** Entries of `outOfScope` that name nothing, or that the reference itself changes. */
export async function unknownScopes(scenario: Scenario, blobs: Blobs): Promise<string[]> {
  const paths = Object.keys(scenario.files);
  const problems: string[] = [];
  for (const [path, name] of scenario.outOfScope.map(partsOf)) {
    if (!paths.some((each) => each === path || each.startsWith(`${path}/`))) {
      problems.push(`"outOfScope" names ${path}, which is not in the repository.${didYouMean(path, paths)}`);
    } else if (name !== undefined) {
      const known = [...(await definitionsOf(path, fileText(scenario.files, path, blobs))).keys()];
      if (!known.includes(name))
        problems.push(`"outOfScope" names ${name}, which ${path} does not define.${didYouMean(name, known)}`);
    }
  }
  const broken = await changedOutOfScope(scenario, applyChanges(scenario.files, scenario.reference), blobs);
  return [...problems, ...broken.map((scope) => `the reference changes ${scope}, which is out of scope.`)];
}

function partsOf(scope: string): [path: string, definition?: string] {
  const mark = scope.indexOf("#");
  return mark === -1 ? [scope] : [scope.slice(0, mark), scope.slice(mark + 1)];
}

async function textOf(files: Tree, path: string, name: string | undefined, blobs: Blobs): Promise<string> {
  const whole = fileText(files, path, blobs);
  const text = name === undefined ? whole : ((await definitionsOf(path, whole)).get(name) ?? "");
  return text
    .split("\n")
    .flatMap((line) => line.trimEnd() || [])
    .join("\n");
}

function fileText(files: Tree, path: string, blobs: Blobs): string {
  return files[path] ? blobText(blobs, files[path].blob) : "";
}

async function definitionsOf(path: string, text: string): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const { name, start, end } of (await loadSyntax([path])).definitions(path, text) ?? []) {
    texts.set(name, `${texts.get(name) ?? ""}${text.slice(start, end)}\n`);
  }
  return texts;
}
