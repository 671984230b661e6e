import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { UNCONFINED } from "../../src/exec/sandbox/sandbox.js";
import { errorLines } from "../../src/exec/setup/error-lines.js";
import { setupProgress } from "../../src/exec/setup/progress.js";
import { folderWith } from "../support/folders.js";
import { openExecutor } from "./open-executor.js";

function counting() {
  const setups: string[] = [];
  return { setups, ...openExecutor(UNCONFINED, { onSetup: (command) => setups.push(command) }) };
}

it("is shared by scenarios with the same manifests, unless it builds their code", async () => {
  const { workspace, run, setups } = counting();
  const seen = async (setup: string, manifest: string, code: string) =>
    (await run(workspace({ "package.json": manifest, "src/a.js": code }, {}, setup), "cat */out")).stdout;
  const install = "mkdir node_modules; cp package.json node_modules/out";
  expect([await seen(install, "1", "a"), await seen(install, "1", "b"), await seen(install, "2", "b")]).toEqual([
    "1",
    "1",
    "2",
  ]);
  expect(setups).toHaveLength(2);
  const build = "mkdir dist; cat src/* > dist/out";
  expect([await seen(build, "1", "a"), await seen(build, "1", "b")]).toEqual(["a", "b"]);
});

it("sees the reference's manifests, and none of its code", async () => {
  const { workspace, run, tree } = openExecutor();
  const start = workspace({ "package.json": "old ", "a.js": "start" }, {}, "cat package.json a.js > seen");
  const place = { ...start, reference: tree({ "package.json": "new ", "a.js": "answer" }) };
  expect((await run(place, "cat seen")).stdout).toBe("new start");
});

it("says why it failed, or that it ran out of time", async () => {
  const { workspace, run } = openExecutor();
  await expect(run(workspace({}, {}, "echo no such package >&2; false"), ":")).rejects.toThrow(
    /^the setup command failed: .*\nno such package\nTry the command/,
  );
  const slow = { ...workspace({}), setup: { command: "sleep 600", timeout: 0.2 } };
  await expect(run(slow, ":")).rejects.toThrow("Raise setup.timeout");
});

it("is refused where it is not allowed, with the flag that allows it", async () => {
  const marks = folderWith();
  const { workspace, run } = openExecutor(UNCONFINED, { allowSetup: false });
  const error = await run(workspace({}, {}, `touch ${marks}/ran`), ":").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect([error.message, readdirSync(marks)]).toEqual([expect.stringContaining("--allow-setup"), []]);
  expect((await run(workspace({}), "echo fine")).stdout).toBe("fine\n");
});

it("runs once for code that differs, though it writes a version file and the linter's settings change", async () => {
  const { workspace, run, setups } = counting();
  const project = (code: string, needs: string, width: number) => ({
    "src/a.py": code,
    "docs/requirements.txt": `mkdocs==${width}`,
    "pyproject.toml": `[project]\ndependencies = ["${needs}"]\n[tool.ruff]\nline-length = ${width}\n`,
  });
  const setup = "echo 1 > src/_version.py";
  await run(workspace(project("a", "six", 80), {}, setup), ":");
  await run(workspace(project("b", "six", 99), {}, setup), ":");
  expect(setups).toHaveLength(1);
  await run(workspace(project("b", "attrs", 99), {}, setup), ":");
  expect(setups).toHaveLength(2);
});

it("tells of its start and its end", async () => {
  const notes: string[] = [];
  const { workspace, run } = openExecutor(UNCONFINED, { onSetup: setupProgress((message) => notes.push(message)) });
  await run(workspace({}, {}, "true"), ":");
  expect(notes).toEqual(["Running setup: true", expect.stringMatching(/^Setup took \d+ s\.$/)]);
});

it("finds the line that names the error in the middle of a long, coloured output", () => {
  const filler = (word: string) => Array.from({ length: 200 }, (_, index) => `${word} ${index}`);
  const cause = "\u001b[31mLookupError: unable to detect version\u001b[0m";
  const output = [...filler("Collecting"), cause, "Use a full clone.", ...filler("note")].join("\n");
  expect(errorLines(output)).toBe(
    "...\nLookupError: unable to detect version\nUse a full clone.\n...\nnote 197\nnote 198\nnote 199",
  );
});
