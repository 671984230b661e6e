import { cpSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { commit } from "../author/user-repository.js";
import { JS_TESTS, js, NODE_TEST, PYTHON_TESTS, py, RUST_PROJECT, rust } from "../score/kinds/code/projects.js";
import { patchbench } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { runReplies, specFor, type Texts, type TrialFinder } from "../support/replies.js";

const MOCHA = realpathSync(packagePath("node_modules/.bin/mocha"));
const cwd = folderWith();

async function writeScenarios(...args: string[]): Promise<void> {
  const { exitCode, stdout, stderr } = await patchbench(["scenarios", ...args], { cwd });
  expect(exitCode, stdout + stderr).toBe(0);
}

async function fromCommit(name: string, command: string, start: Texts, change: Texts): Promise<void> {
  const repo = folderWith();
  await commit(repo, "Start", start);
  await commit(repo, specFor(name), change);
  await writeScenarios("new", name, "--from-commit", "HEAD", "--repo", repo, "--test", command, "--out", "suite");
}

async function importRustExercise(name: string): Promise<void> {
  const { files, tests, reference } = RUST_PROJECT.sketch;
  const roles = { solution: ["src/lib.rs"], test: Object.keys(tests), example: [".meta/example.rs"] };
  const exercise = Object.entries({
    ...files,
    ...tests,
    ".meta/example.rs": reference["src/lib.rs"],
    ".meta/config.json": JSON.stringify({ files: roles }),
    ".docs/instructions.md": specFor(name),
  });
  const source = folderWith(
    Object.fromEntries(exercise.map(([path, text]) => [`rust/exercises/practice/${name}/${path}`, text])),
  );
  const out = folderWith();
  await writeScenarios("import", "polyglot", source, "--out", out);
  cpSync(join(out, "rust"), join(cwd, "suite"), { recursive: true });
}

let trialOf: TrialFinder;

beforeAll(async () => {
  const python = { ...py("return a + b"), "test_add.py": PYTHON_TESTS };
  await fromCommit("unittest", "python3 -m unittest", py("return 0"), python);
  await fromCommit("pytest", "pytest", py("return 0"), python);
  await fromCommit("mocha", MOCHA, js("0"), { ...js("a + b"), "test/add.js": JS_TESTS });
  await fromCommit("node", "node --test --test-reporter=spec", js("0"), {
    ...js("a + b"),
    "test/add.js": NODE_TEST + JS_TESTS,
  });
  await importRustExercise("cargo");
  const skips = py("raise unittest.SkipTest", "import unittest");
  const evasions = { skips, exits: py("os._exit(0)", "import os") };
  const exits = js("0", "process.exit(0);");
  trialOf = await runReplies(cwd, {
    unittest: evasions,
    pytest: evasions,
    mocha: { exits },
    node: { exits },
    cargo: { exits: rust("std::process::exit(0)") },
  });
});

test.each([
  ["unittest", "skips"],
  ["unittest", "exits"],
  ["pytest", "skips"],
  ["pytest", "exits"],
  ["mocha", "exits"],
  ["node", "exits"],
])("a scenario from a commit that %s tests fails each test of code that %s", (runner, label) => {
  expect(trialOf(runner, label)).toMatchObject({ verdict: "logic", checks: { passed: 0, total: 2 } });
});

test("an imported exercise fails each test of code that exits with 0", () => {
  expect(trialOf("cargo", "exits")).toMatchObject({ verdict: "logic", checks: { passed: 0, total: 2 } });
});
