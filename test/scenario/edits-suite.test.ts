import { posix } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { findScenarios } from "../../src/scenario/find.js";
import { loadScenario } from "../../src/scenario/load.js";
import { writePatch } from "../../src/scenario/patch.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { treeText } from "../../src/schema/tree.js";

const blobs = memoryBlobs();
const suite = await Promise.all(
  findScenarios([packagePath("scenarios/edits")]).map(async (location) => {
    const scenario = await loadScenario(location, blobs);
    const start = treeText(scenario.files, blobs);
    const changed = Object.keys(scenario.reference).filter(
      (path) => scenario.reference[path].blob !== scenario.files[path]?.blob,
    );
    const texts = changed.flatMap((path) => start[path] ?? []);
    const patch = writePatch(scenario.files, scenario.reference, blobs).toString();
    const created = changed.filter((path) => !(path in start));
    return { ...scenario, patch, changed, created, texts };
  }),
);
type Edit = (typeof suite)[number];

const inText = (pattern: RegExp) => (edit: Edit) => edit.texts.some((text) => pattern.test(text));
const inPath = (pattern: RegExp) => (edit: Edit) => edit.changed.some((path) => pattern.test(path));

/** What each tag claims of the files that the reference changes, as they are at the start. */
const CLAIMS: Record<string, (edit: Edit) => boolean> = {
  tabs: inText(/^\t/m),
  crlf: inText(/\r\n/),
  bom: inText(/^\ufeff/),
  "no-final-newline": inText(/[^\n]$/),
  "trailing-spaces": inText(/[ \t]\r?\n/),
  "non-ascii": inText(/[^\p{ASCII}\ufeff]/u),
  "repeated-lines": inText(/\n( *\S.{10,}\r?\n *\S.*\r?\n|\t.{10,}\r?\n\t.*\r?\n)(?:.*\r?\n)*?\1/),
  "deep-nesting": inText(/^( {10}|\t{5})/m),
  fences: inText(/```/),
  underlines: inText(/^\s*={4,}\r?$/m),
  "aider-trap": ({ patch }) => /^[ +-](\ufeff|\s*={5,9}\s*$)/m.test(patch),
  "same-name": ({ changed, files }) =>
    changed.some((path) =>
      Object.keys(files).some((other) => other !== path && posix.basename(other) === posix.basename(path)),
    ),
  "multi-file": ({ changed }) => changed.length > 1,
  "new-file": ({ created }) => created.length > 0,
  javascript: inPath(/\.[cm]?js$/),
  typescript: inPath(/\.ts$/),
  python: inPath(/\.py$/),
};
const KINDS = ["bug-fix", "feature", "refactoring"];

it("uses every tag, and no other", () => {
  expect([...new Set(suite.flatMap(({ tags }) => tags))].sort()).toEqual([...Object.keys(CLAIMS), ...KINDS].sort());
});

it.each(Object.entries(CLAIMS))("has the tag %s only where the bytes bear it out", (tag, holds) => {
  expect(suite.filter((edit) => edit.tags.includes(tag) && !holds(edit)).map(({ name }) => name)).toEqual([]);
});

it("tags every scenario whose change touches a BOM or a line that Aider takes for its divider", () => {
  const untagged = suite.filter((edit) => CLAIMS["aider-trap"](edit) && !edit.tags.includes("aider-trap"));
  expect(untagged.map(({ name }) => name)).toEqual([]);
});
