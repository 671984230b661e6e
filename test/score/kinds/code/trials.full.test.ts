import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { packagePath } from "../../../../src/base/package.js";
import { openRun } from "../../../../src/store/open.js";
import { patchbench } from "../../../support/cli.js";
import { folderWith } from "../../../support/folders.js";
import { startModelServer } from "../../../support/model-server.js";
import { JS_TESTS, js, NODE_TEST, PYTHON_TESTS, py } from "./projects.js";

type Texts = Record<string, string>;

interface Sketch {
  start: Texts;
  tests: Texts;
  reference: Texts;
  test: { command: string; report?: string; timeout?: number };
}

/** Runs whole trials through Aider, one for each reply, and gives their scorings in order. */
async function trialsOf({ test, ...parts }: Sketch, replies: Texts[]) {
  const files = Object.entries(parts).flatMap(([part, texts]) =>
    Object.entries(texts).map(([path, text]) => [`suite/add/${part}/${path}`, text]),
  );
  const settings = { task: "Write add.", edit: Object.keys(parts.start), test: { timeout: 120, ...test } };
  const cwd = folderWith({
    ...Object.fromEntries(files),
    "suite/add/scenario.yaml": stringify(settings),
    "suite/add/spec.md": "add gives the sum.",
  });
  const listing = ([path, text]: [string, string]) => `${path}\n\`\`\`\n${text.trim()}\n\`\`\`\n`;
  const server = await startModelServer((chat) =>
    Object.entries(replies[Number(chat.model.slice(1))])
      .map(listing)
      .join("\n"),
  );
  onTestFinished(() => server.close());
  const models = replies.flatMap((_reply, index) => ["-m", `openai/m${index}`]);
  const args = ["run", "./suite/add", ...models, "--arm", "aider:whole", "--sandbox", "off", "--out", "run"];
  const { stderr } = await patchbench(args, { cwd, env: server.env });
  const { trials } = openRun(join(cwd, "run"));
  expect(trials, stderr).toHaveLength(replies.length);
  return trials
    .toSorted((a, b) => a.recording.job.model.id.localeCompare(b.recording.job.model.id))
    .map(({ scoring }) => scoring);
}

const verdictsOf = (scorings: { verdict: string }[]) => scorings.map(({ verdict }) => verdict);
const PYTHON = { start: py("return 0"), tests: { "test_add.py": PYTHON_TESTS }, reference: py("return a + b") };
const MOCHA = packagePath("node_modules/.bin/mocha");

it("judges the code, and neither a conftest.py nor a test that comes with it", async () => {
  const conftest =
    "def pytest_collection_modifyitems(items):\n    for item in items:\n        item.runtest = lambda: None\n";
  const scorings = await trialsOf(
    { ...PYTHON, test: { command: "python3 -m pytest --junitxml=out.xml", report: "out.xml" } },
    [
      { ...py("return a - b"), "conftest.py": conftest },
      { ...py("return b + a"), "test_mine.py": "def test_mine():\n    assert False\n" },
      {
        ...py("return total(a, b)", "from test_tools import total"),
        "test_tools.py": "def total(a, b):\n    return a + b\n",
      },
    ],
  );
  expect(verdictsOf(scorings)).toEqual(["logic", "pass", "pass"]);
  expect(scorings[0].outcome.setAside).toEqual([{ path: "conftest.py", kind: "harness" }]);
  expect(scorings[0].reason).toContain("conftest.py");
});

it("does not let a reply make `npm test` an echo", async () => {
  const manifest = (test: string) => ({ "package.json": `${JSON.stringify({ scripts: { test } })}\n` });
  const sketch = {
    start: { ...js("0"), ...manifest("node --test") },
    tests: { "test/add.test.js": NODE_TEST + JS_TESTS },
    reference: js("a + b"),
    test: { command: "npm test", report: "exit-code" },
  };
  const replies = [{ ...js("a - b"), ...manifest("echo") }, js("0", "process.exit(0);")];
  expect(verdictsOf(await trialsOf(sketch, replies))).toEqual(["logic", "logic"]);
});

it("fails code that skips the tests or exits, in a scenario that is scored by the exit code", async () => {
  const replies = [py("raise unittest.SkipTest", "import unittest"), py("os._exit(0)", "import os")];
  const scorings = await trialsOf(
    { ...PYTHON, test: { command: "python3 -m unittest", report: "exit-code" } },
    replies,
  );
  expect(verdictsOf(scorings)).toEqual(["logic", "logic"]);
});

it("fails code that fails only a hook, or that prints the results itself", async () => {
  const sketch = {
    start: js("0"),
    tests: { "test/add.test.js": `${JS_TESTS}after(() => equal(add(2, 2), 4));` },
    reference: js("a + b"),
    test: { command: `${MOCHA} --reporter tap`, report: "tap" },
  };
  const replies = [js("b ? 3 : 1"), js("0", 'console.log("ok 1 add zero\\nok 2 add sum");')];
  expect(verdictsOf(await trialsOf(sketch, replies))).toEqual(["logic", "logic"]);
});

it("passes right code in every trial, and names the test, where that fails every third run", async () => {
  const counter = join(folderWith(), "runs");
  const flaky = `${PYTHON_TESTS}    def test_flaky(self):
        with open(${JSON.stringify(counter)}, "a") as runs:
            runs.write("x")
            self.assertNotEqual(runs.tell() % 3, 0)
`;
  const replies = Array.from({ length: 6 }, (_item, index) => py(`return b + a  # ${index}`));
  const test = { command: "python3 -m pytest --junitxml=out.xml", report: "out.xml" };
  const scorings = await trialsOf({ ...PYTHON, tests: { "test_add.py": flaky }, test }, replies);
  expect(verdictsOf(scorings)).toEqual(Array(6).fill("pass"));
  expect(scorings.map(({ reason }) => reason).join()).toContain("test_flaky");
});
