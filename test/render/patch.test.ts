import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unifiedDiff } from "../../src/render/patch.js";
import { treeDiff } from "../../src/render/trial/tree-diff.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { withText } from "../../src/schema/tree.js";
import { folderWith } from "../support/folders.js";

function applied(before: Record<string, string>, changed: Record<string, string | null>) {
  const cwd = folderWith(before);
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd, env, input: unifiedDiff(before, changed) });
  const read = (path: string) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), "utf8") : null);
  return Object.fromEntries(Object.keys(changed).map((path) => [path, read(path)]));
}

test("git applies changes to any mix of line ends, BOMs and lines that look like a patch, byte for byte", () => {
  const pieces = [
    "a",
    "b\n",
    "c\r\n",
    "\n",
    "\r",
    "\ufeff",
    "-- x\n",
    "++ y\n",
    "@@\n",
    "\\ z\n",
    "\f",
    "\u2028",
    "é",
    " ",
    "\t",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));
  const pairs = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 400 });
  const side = (which: number) => Object.fromEntries(pairs.map((pair, at) => [`${at}.txt`, pair[which]]));
  expect(applied(side(0), side(1))).toEqual(side(1));
});

test("git creates, changes and deletes files with any name, empty ones too", () => {
  const names = ["plain", "a b/c d.js", "ação.py", 'quo"te', "back\\slash", "tab\there", "constructor"];
  const files = (folder: string, text: string | null) =>
    Object.fromEntries(names.map((name) => [`${folder}${name}`, text]));
  const before = { ...files("changed/", "a\n"), ...files("deleted/", "a"), ...files("gone/", "") };
  const changed = {
    ...files("changed/", "b\n"),
    ...files("", "new"),
    ...files("empty/", ""),
    ...files("deleted/", null),
    ...files("gone/", null),
  };
  expect(applied(before, changed)).toEqual(changed);
});

test("git applies the change to a file that was rewritten from end to end", () => {
  const lines = (word: string) => Array.from({ length: 1200 }, (_, at) => `${word} ${at}`).join("\n");
  const changed = { "big.txt": `${lines("new")}\n` };
  expect(applied({ "big.txt": lines("old") }, changed)).toEqual(changed);
});

test("a file that is unchanged gives no patch", () => {
  expect(unifiedDiff({ a: "x" }, { a: "x" })).toBe("");
});

test("a diff for reading tells of rewritten line ends in words, so that the edit shows", () => {
  const blobs = memoryBlobs();
  const before = withText({}, { a: "1\r\n2\r\n" }, blobs);
  const after = withText({}, { a: "1\n3\n", b: "" }, blobs);
  expect(treeDiff(before, { ...after, c: { blob: blobs.put(Uint8Array.of(255)) } }, blobs)).toBe(
    "a: line ends are CRLF (-) and LF (+)\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n 1\n-2\n+3\nb: an empty file was created\nc: changed, and is not text\n",
  );
});
