import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { writeDraft } from "../../src/author/draft.js";
import { draftFromChange, readChange, testChange } from "../../src/author/from-commit.js";
import { plantBugs } from "../../src/author/mutate.js";
import { findProject } from "../../src/author/project.js";
import { readSpan } from "../../src/author/span.js";
import { loadScenario } from "../../src/scenario/load.js";
import { treeText, withText } from "../../src/schema/tree.js";
import { scorerFor } from "../../src/score/kinds/scorers.js";
import { openExecutor } from "../exec/open-executor.js";
import { folderWith, writeFiles } from "../support/folders.js";
import { commit, git, unittestFile } from "./user-repository.js";

const { executor, blobs } = openExecutor();
const latin1 = (text: string) => Buffer.from(text, "latin1");
const START = { "fee.py": "def fee():\n    return 0\n" };
const SOLVED = { "fee.py": "def fee():\n    return 5\n", "test_fee.py": unittestFile("fee", "fee() == 5") };

async function history(...commits: Array<Record<string, string | Uint8Array>>): Promise<string> {
  const repo = folderWith();
  for (const files of commits) await commit(repo, "Change", files);
  return repo;
}

async function lastChange(repo: string, warnings: string[] = []) {
  const project = await findProject(repo);
  return readChange(project, await readSpan(repo, "HEAD"), {}, blobs, (message) => warnings.push(message));
}

it("refuses a change to source that is not UTF-8, whose solution would come with the tests", async () => {
  const repo = await history({ ...START, "old.py": latin1("# é\n") }, { ...SOLVED, "old.py": latin1("# é\nx = 1\n") });
  await expect(lastChange(repo)).rejects.toThrow("old.py is not UTF-8");
});

it("leaves other text that is not UTF-8 as it was, and gives pictures with the tests", async () => {
  const warnings: string[] = [];
  const repo = await history(START, { ...SOLVED, "rates.csv": latin1("é,5\n"), "logo.png": latin1("\x89PNG") });
  const { tests, reference } = await lastChange(repo, warnings);
  expect([Object.keys(tests), Object.keys(reference)]).toEqual([["logo.png", "test_fee.py"], ["fee.py"]]);
  expect(warnings).toEqual([expect.stringContaining("rates.csv is not UTF-8")]);
});

it("has the line ends of the owner's checkout, also in a subfolder, and runs no filter", async () => {
  const inApp = (files: Record<string, string>) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`app/${path}`, text]));
  const repo = await history(
    { ".gitattributes": "*.py eol=crlf filter=x\n", ...inApp({ ...START, a: "a\n" }) },
    inApp(SOLVED),
  );
  await git(repo, "config", "filter.x.smudge", `touch ${repo}/ran`);
  const { files, reference } = await lastChange(join(repo, "app"));
  expect(treeText(files, blobs)).toEqual({ "fee.py": "def fee():\r\n    return 0\r\n", a: "a\n" });
  expect(treeText(reference, blobs)).toEqual({ "fee.py": "def fee():\r\n    return 5\r\n" });
  expect(existsSync(join(repo, "ran"))).toBe(false);
  await git(repo, "config", "core.autocrlf", "true");
  expect(treeText((await lastChange(join(repo, "app"))).files, blobs).a).toBe("a\r\n");
});

it("scores test by test, so that an early exit fails, and keeps a tracked file that .gitignore matches", async () => {
  const repo = await history({ ...START, "rates.log": "5\n" }, { ".gitignore": "*.log\n" }, SOLVED);
  const draft = await draftFromChange(await testChange(await lastChange(repo), executor), blobs);
  const location = { suite: "s", name: "a", folder: join(folderWith(), "s/a") };
  expect(await writeDraft(draft, location.folder, executor)).toMatchObject({ problems: [] });
  const scenario = await loadScenario(location, blobs);
  expect(Object.keys(scenario.files)).toContain("rates.log");
  const files = withText(scenario.files, { "fee.py": "import os\nos._exit(0)\n" }, blobs);
  const { checks } = await (await scorerFor("code")).evaluate(files, { scenario, executor, blobs }, false);
  expect(checks.some((check) => !check.passed)).toBe(true);
});

it("plants bugs in a folder that is not yet committed, without its ignored files", async () => {
  const repo = await history({ ".gitignore": "local_settings.py\n" });
  const root = join(repo, "app");
  writeFiles(root, { ...SOLVED, "local_settings.py": "PASSWORD = 1\n" });
  const out = folderWith();
  const order = { project: { root, scope: "." }, out, name: "b", count: 1, seed: 1 };
  const notes: string[] = [];
  for await (const written of plantBugs(order, executor, (message) => notes.push(message))) notes.push(written.name);
  const { files } = await loadScenario({ suite: "s", name: "b-1", folder: join(out, "b-1") }, blobs);
  expect(Object.keys(files)).toEqual(["fee.py", "test_fee.py"]);
  expect(notes[0]).toContain("left out 1 file");
});

it("takes the whole workspace for one of its packages", async () => {
  const repo = await history({ "web/pnpm-workspace.yaml": "packages: [a]\n", "web/a/x.js": "", "api/x.py": "" });
  expect(await findProject(join(repo, "web/a"))).toEqual({ root: join(repo, "web"), scope: "a" });
  expect(await findProject(join(repo, "api"))).toEqual({ root: join(repo, "api"), scope: "." });
});

it("says why a revision gives no scenario", async () => {
  const repo = await history(START, { "test_fee.py": "" });
  await expect(readSpan(repo, "nope")).rejects.toThrow("no commit named nope");
  await expect(readSpan(repo, "HEAD~1")).rejects.toThrow("no earlier commit");
  await expect(readSpan(repo, "HEAD..HEAD~1")).rejects.toThrow("holds no commit");
  await expect(lastChange(repo)).rejects.toThrow("nothing but tests");
});

it("writes a valid spec where a test's title holds a control character", async () => {
  const test =
    'import unittest, fee\nclass T(unittest.TestCase):\n    def test(self):\n        "takes \\0 as well"\n        assert fee.fee() == 5\n';
  const repo = await history(START, { ...SOLVED, "test_fee.py": test });
  const draft = await draftFromChange(await testChange(await lastChange(repo), executor), blobs);
  expect(draft.spec).toContain("takes \u2400 as well");
  expect(await writeDraft(draft, join(folderWith(), "s/a"), executor)).toMatchObject({ problems: [] });
});
