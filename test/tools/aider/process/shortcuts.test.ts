import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../../../src/base/package.js";
import { findAider } from "../../../../src/tools/aider/install.js";
import { AIDER_ENV } from "../../../../src/tools/aider/process/surroundings.js";
import { folderWith } from "../../../support/folders.js";

/** A repository for each case, whose `a.py` is linted, and whether Aider's flake8 has something to say about it. */
const LINT_CASES: Record<string, [Record<string, string>, boolean]> = {
  clean: [{ "a.py": "import os\nx=1 + \\\n  2\n" }, false],
  "undefined name": [{ "a.py": "print(nowhere)\n" }, true],
  "return outside a function": [{ "a.py": "return 1\n" }, true],
  "syntax error": [{ "a.py": "def f(:\n" }, true],
  "warning of the parser": [{ "a.py": "x = 1if True else 2\n" }, true],
  "a module that shadows one of flake8's": [{ "a.py": "x = 1\n", "pyflakes.py": "" }, true],
};

const SCRIPT = `
import json, sys
import quick_lint, shortcuts
from aider.linter import Linter
roots = sys.argv[1:]
lint = lambda: [(result := Linter(root=root).flake8_lint("a.py")) and result.text for root in roots]
plain = lint()
taken = shortcuts.take_shortcuts()
print(json.dumps({"taken": taken, "plain": plain, "warm": lint(), "spared": [quick_lint.flake8_is_silent(root, "a.py") for root in roots]}))`;

test("the shortcuts fit the installed Aider, and skip flake8 only where it has nothing to say", async () => {
  const cases = Object.values(LINT_CASES);
  const { stdout } = await execa(
    (await findAider()).python,
    ["-c", SCRIPT, ...cases.map(([files]) => folderWith(files))],
    {
      cwd: packagePath("src/tools/aider/process"),
      env: { ...AIDER_ENV, HOME: folderWith(), PATH: process.env.PATH },
      extendEnv: false,
    },
  );
  const { taken, plain, warm, spared } = JSON.parse(stdout);
  expect(taken).toBe(true);
  expect(plain.map(Boolean)).toEqual(cases.map(([, hasFinding]) => hasFinding));
  expect(warm).toEqual(plain);
  expect(spared).toEqual(cases.map(([, hasFinding]) => !hasFinding));
});
