import { posix } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { findScenarios } from "../../src/scenario/find.js";
import { loadScenario } from "../../src/scenario/load.js";
import { readSettings } from "../../src/scenario/settings.js";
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
    const created = changed.filter((path) => !(path in start));
    return { ...scenario, repo: readSettings(location).repo, changed, created, texts };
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

it("has 30 or more changes to five or more repositories, with nothing to install", () => {
  expect(suite.length).toBeGreaterThanOrEqual(30);
  expect(new Set(suite.map(({ repo }) => repo)).size).toBeGreaterThanOrEqual(5);
  expect(suite.filter(({ setup }) => setup)).toEqual([]);
});

it("has eight changes that touch several files, and three that create one", () => {
  expect(suite.filter(CLAIMS["multi-file"]).length).toBeGreaterThanOrEqual(8);
  expect(suite.filter(CLAIMS["new-file"]).length).toBeGreaterThanOrEqual(3);
});

it("edits files with a median of 200 lines or more, and some of 800", () => {
  const lengths = suite.flatMap(({ texts }) => texts.map((text) => text.trimEnd().split("\n").length));
  lengths.sort((a, b) => a - b);
  expect(lengths[Math.floor((lengths.length - 1) / 2)]).toBeGreaterThanOrEqual(200);
  expect(lengths.at(-2)).toBeGreaterThanOrEqual(800);
});

it("gives each scenario a tier, a kind of change, hidden tests and two planted bugs", () => {
  const whole = ({ tier, tags, tests, bugs }: Edit) =>
    tier && KINDS.some((kind) => tags.includes(kind)) && Object.keys(tests).length > 0 && Object.keys(bugs).length >= 2;
  expect(suite.filter((edit) => !whole(edit)).map(({ name }) => name)).toEqual([]);
});

it("uses every tag, and no other", () => {
  expect([...new Set(suite.flatMap(({ tags }) => tags))].sort()).toEqual([...Object.keys(CLAIMS), ...KINDS].sort());
});

it.each(Object.entries(CLAIMS))("has the tag %s only where the bytes bear it out", (tag, holds) => {
  expect(suite.filter((edit) => edit.tags.includes(tag) && !holds(edit)).map(({ name }) => name)).toEqual([]);
});
