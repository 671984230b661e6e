import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { commit, git } from "../author/user-repository.js";
import { PYTHON_TESTS, py } from "../score/kinds/code/projects.js";
import { patchbench } from "../support/cli.js";
import { folderWith, writeFiles } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";
import { listings } from "../support/replies.js";
import { storedText } from "../support/run-folder.js";

// A signature, since those are what the repo map quotes.
const SETTINGS = 'def connect(password="secret-ignored"):\n    pass\n';
const secretsIn = (text: string) => [...new Set(text.match(/secret-(ignored|global|untracked)/g))].sort();

describe("a run on working copies", () => {
  const cwd = folderWith({ "global-ignore": ".npmrc\n" });
  let sent: string;
  let result: { stdout: string; stderr: string };

  const scenario = (name: string, repo: string) =>
    writeFiles(join(cwd, "suite", name), {
      "scenario.yaml": `repo: ${repo}\ntask: Write add.\nedit: [add.py]\n`,
      "spec.md": "add gives the sum.\n",
      "tests/test_add.py": PYTHON_TESTS,
      "reference/add.py": py("return a + b")["add.py"],
    });

  beforeAll(async () => {
    const tracked = { ...py("return 0"), "rates.py": "def tracked_rate():\n    return 2\n" };
    writeFiles(join(cwd, "monorepo/app"), { ...tracked, "local_settings.py": SETTINGS });
    await commit(join(cwd, "monorepo"), "Start", { ".gitignore": "local_settings.py\n" });
    scenario("subfolder", "../../monorepo/app");

    await commit(join(cwd, "project"), "Start", tracked);
    writeFiles(join(cwd, "project"), { ".npmrc": "_authToken=secret-global\n", "prod.env": "KEY=secret-untracked\n" });
    scenario("root", "../../project");

    await commit(join(cwd, "suite"), "Start");
    writeFiles(join(cwd, "suite/uncommitted/repo"), tracked);
    scenario("uncommitted", "./repo");

    writeFiles(cwd, { gitconfig: `[core]\nexcludesFile = ${join(cwd, "global-ignore")}\n` });
    const server = await startModelServer(() => listings(py("return b + a")));
    const env = { ...server.env, GIT_CONFIG_GLOBAL: join(cwd, "gitconfig") };
    const args = ["run", "./suite", "-m", "openai/m", "--arm", "aider:whole", "--out", "out", "--format", "json"];
    result = await patchbench(args, { cwd, env }).finally(server.close);
    sent = server.requests.map(({ body }) => body).join("\n");
  });

  test("sends the model a map of the tracked files, and of no ignored one", () => {
    expect(sent).toContain("tracked_rate");
    expect(secretsIn(sent)).toEqual([]);
  });

  test("stores no ignored, globally ignored or untracked file", () => {
    expect(secretsIn(storedText(join(cwd, "out")))).toEqual([]);
  });

  test("shows none of them in its page", () => {
    expect(secretsIn(readFileSync(join(cwd, "out/report.html"), "utf8"))).toEqual([]);
  });

  test("says how many files it left out", () => {
    expect(result.stderr).toMatch(/\b1 file\b/);
    expect(result.stderr).toMatch(/\b2 files\b/);
  });

  test("passes right code, also where the scenario's own starting files are not committed yet", () => {
    expect(JSON.parse(result.stdout).trials.map(({ verdict }) => verdict)).toEqual(["pass", "pass", "pass"]);
  });
});

test("planted bugs in a subfolder of a repository with no commit come without the ignored files", async () => {
  const repo = folderWith({ ".gitignore": "local_settings.py\n" });
  writeFiles(join(repo, "app"), { ...py("return a + b"), "test_add.py": PYTHON_TESTS, "local_settings.py": SETTINGS });
  await git(repo, "init");
  const cwd = folderWith();
  const args = ["scenarios", "new", "--mutate", "1", "--repo", join(repo, "app"), "--edit", "add.py"];
  const { exitCode, stderr } = await patchbench([...args, "--test", "python3 -m unittest"], { cwd });
  expect(exitCode, stderr).toBe(0);
  expect(secretsIn(storedText(cwd))).toEqual([]);
});
