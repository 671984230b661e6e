import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { loadScenario } from "../../src/scenario/load.js";
import { readPatch, writePatch } from "../../src/scenario/patch.js";
import { readFolder } from "../../src/scenario/read-folder.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { applyChanges, changesBetween, treeText } from "../../src/schema/tree.js";
import { commit, git } from "../author/user-repository.js";
import { folderWith, writeFiles } from "../support/folders.js";
import { sample } from "./sample.js";

const blobs = memoryBlobs();
const change = (from: string, to: string, path = "value.txt") =>
  `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;
const withReference = (patch: string, more = {}) =>
  loadScenario(sample({ "reference/value.txt": null, "reference.patch": patch, ...more }), blobs);

it("applies what git diff writes, and writes what git apply reads, byte for byte", async () => {
  const repo = folderWith({
    "crlf.txt": "a\r\nb\r\nc\n",
    "bom.txt": "\ufeffa\nb\n",
    "open.txt": "a\nb",
    "closes.txt": "a",
    "latin.txt": Buffer.from("caf\xe9\n", "latin1"),
    "olá mundo.txt": "-- a\n",
    "gone.txt": "a\n",
    "old name.txt": "the same lines\nunder another name\n",
  });
  await commit(repo, "Start");
  const before = await readFolder(repo, blobs);
  for (const path of ["gone.txt", "old name.txt"]) rmSync(join(repo, path));
  await commit(repo, "Change", {
    "crlf.txt": "a\r\nB\r\nc\n",
    "bom.txt": "\ufeffA\nb\n",
    "open.txt": "A\nb",
    "closes.txt": "a\n",
    "latin.txt": Buffer.from("ch\xe1\n", "latin1"),
    "olá mundo.txt": "++ b\n",
    "new/empty.txt": "",
    "new/file.txt": "x\r\ny",
    "new name.txt": "the same lines\nunder another name\n",
  });
  const after = await readFolder(repo, blobs);
  const patches = folderWith();
  for (const setting of [
    "core.quotePath=true",
    "core.quotePath=false",
    "diff.mnemonicPrefix=true",
    "diff.noprefix=true",
  ]) {
    await git(repo, "-c", setting, "diff", `--output=${patches}/by-git`, "HEAD~");
    expect(applyChanges(before, readPatch(readFileSync(`${patches}/by-git`), "p", before, blobs))).toEqual(after);
  }
  writeFiles(patches, { back: writePatch(after, changesBetween(after, before), blobs) });
  await git(repo, "apply", `${patches}/back`);
  expect(await readFolder(repo, blobs)).toEqual(before);
});

it("reads back any change that it wrote", () => {
  const text = fc.array(fc.constantFrom("a", "\n", "\r\n", "\r", "\ufeff", "-- ", "\\", "@@", "\0"), { maxLength: 30 });
  const mode = fc.constantFrom(undefined, "executable" as const);
  const entry = fc.record({ blob: text.map((parts) => blobs.put(parts.join(""))), mode });
  const tree = fc.dictionary(fc.constantFrom("a", "b c", "é/d"), entry, { noNullPrototype: true });
  fc.assert(
    fc.property(tree, tree, (before, after) => {
      const changes = changesBetween(before, after);
      fc.pre(Object.keys(changes).length > 0);
      expect(readPatch(writePatch(before, changes, blobs), "p", before, blobs)).toEqual(changes);
    }),
    { numRuns: 200 },
  );
});

it("lays each patch over the files that its folder would be laid over, so a fix in the repository stays", async () => {
  const scenario = await withReference(change("0", "2"), {
    "repo/value.txt": "a later fix\n1\n",
    "repo/old.txt": "old\n",
    "start.patch": `${change("1", "0")}--- a/old.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n`,
    "bugs/three.patch": change("2", "3"),
    "bugs/four/value.txt": "4\n",
    "solutions/padded.patch": change("0", "02"),
  });
  const { files, reference, bugs, solutions } = scenario;
  expect([files, reference, bugs.three, solutions.padded].map((tree) => treeText(tree, blobs))).toEqual(
    ["0", "2", "3", "02"].map((value) => ({ "value.txt": `a later fix\n${value}\n` })),
  );
  expect(Object.keys(bugs)).toEqual(["four", "three"]);
});

it("reads a patch that an editor saved with a BOM, CRLF and a last line of spaces", async () => {
  const scenario = await withReference(`\ufeff${change("1", "2").replaceAll("\n", "\r\n")}  \r\n`);
  expect(treeText(scenario.reference, blobs)).toEqual({ "value.txt": "2\n" });
});

it.each([
  ["reference.patch no longer applies: its hunk at line 1 does not match value.txt", change("5", "2"), {}],
  ["has other line ends (CRLF or LF) than value.txt", change("1", "2"), { "repo/value.txt": "1\r\n" }],
  ["there is no file Value.txt. Did you mean value.txt?", change("1", "2", "Value.txt"), {}],
  ["it creates value.txt, which exists", "--- /dev/null\n+++ b/value.txt\n@@ -0,0 +1 @@\n+2\n", {}],
  ["no model can delete a file", "--- a/value.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\n", {}],
  ["changes ../up, which is outside the repository", change("1", "2", "../up"), {}],
  ["is not a valid patch", `${change("1", "2")}+3\n`, {}],
  ["holds no changes", "Make it two.\n", {}],
  ["changes a binary file", "diff --git a/x b/x\nBinary files a/x and b/x differ\n", {}],
  ["reference.patch. Remove one.", change("1", "2"), { "reference/value.txt": "2\n" }],
])("refuses a patch with: %s", async (message, patch, more) => {
  await expect(withReference(patch, more)).rejects.toMatchObject({
    name: "UserError",
    message: expect.stringContaining(message),
  });
});
