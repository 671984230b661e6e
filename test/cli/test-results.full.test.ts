import { realpathSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { JS_TESTS, js, PYTHON_TESTS, py } from "../score/kinds/code/projects.js";
import { folderWith } from "../support/folders.js";
import { runReplies, type ScenarioParts, scenarioFiles, type TrialFinder } from "../support/replies.js";

const PACKAGES = realpathSync(packagePath("node_modules"));
const manifest = (script: string) => ({ "package.json": JSON.stringify({ scripts: { test: script } }) });
const JS = { start: js("0"), reference: js("a + b") };
const IMPORTS = 'const { equal } = require("node:assert");\nconst { add } = require("../add.js");\n';
const PRINTED_TAP = `${IMPORTS}for (const b of [1, 2, 3]) console.log(add(1, b) === 1 + b ? "ok" : "not ok", b, "- adds", b);
console.log("1..3");
`;

const SCENARIOS: Record<string, ScenarioParts> = {
  pytest: {
    start: py("return 0"),
    tests: { "test_add.py": PYTHON_TESTS },
    reference: py("return a + b"),
    test: { command: "python3 -m pytest --junitxml=out.xml", report: "out.xml" },
  },
  unittest: {
    start: py("return 0"),
    tests: { "test_add.py": PYTHON_TESTS },
    reference: py("return a + b"),
    test: { command: "python3 -m unittest", report: "exit-code" },
  },
  npm: {
    start: { ...js("0"), ...manifest("node test/add.js") },
    tests: { "test/add.js": `${IMPORTS}equal(add(1, 2), 3);\n` },
    reference: js("a + b"),
    test: { command: "npm test", report: "exit-code" },
  },
  mocha: {
    ...JS,
    tests: { "test/add.js": `${JS_TESTS}after(() => equal(add(2, 2), 4));\n` },
    test: { command: `${PACKAGES}/.bin/mocha --reporter tap`, report: "tap" },
  },
  parent: {
    ...JS,
    tests: {
      "test/add.js": `${IMPORTS}require("node:test")("add", async (t) => {
  await t.test("sum", () => equal(add(1, 2), 3));
  equal(add(2, 2), 4);
});
`,
    },
    test: { command: "node --test-reporter=junit --test-reporter-destination=out.xml test/add.js", report: "out.xml" },
  },
  tape: {
    ...JS,
    tests: {
      "test/add.js": `${IMPORTS}require("${PACKAGES}/tape")("add", (t) => {
  t.equal(add(1, 2), 3);
  if (add(2, 2) !== 4) t.equal(add(2, 2), 4);
  t.end();
});
`,
    },
    test: { command: `${PACKAGES}/.bin/tape test/add.js`, report: "tap" },
  },
  exit: {
    ...JS,
    tests: { "test/add.js": `${PRINTED_TAP}process.exitCode = add(2, 2) === 4 ? 0 : 1;\n` },
    test: { command: "node test/add.js", report: "tap" },
  },
  printed: { ...JS, tests: { "test/add.js": PRINTED_TAP }, test: { command: "node test/add.js", report: "tap" } },
};

const CONFTEST = `def pytest_collection_modifyitems(items):
    for item in items:
        item.runtest = lambda: None
`;
const BAD_TEST = "import unittest\nclass Mine(unittest.TestCase):\n    def test(self): self.fail()\n";
/** Right for every named test, and wrong only for add(2, 2). */
const NEARLY = js("1 + b");

let trialOf: TrialFinder;

beforeAll(async () => {
  const files = Object.entries(SCENARIOS).map(([name, parts]) => scenarioFiles(name, parts));
  trialOf = await runReplies(folderWith(Object.assign({}, ...files)), {
    pytest: { conftest: { ...py("return a - b"), "conftest.py": CONFTEST } },
    unittest: {
      "bad test": { ...py("return b + a"), "test_mine.py": BAD_TEST },
      helper: { ...py("return total([a, b])", "from sums import total"), "sums.py": "total = sum\n" },
    },
    npm: { echo: { ...js("a - b"), ...manifest("echo") } },
    mocha: { wrong: NEARLY },
    parent: { wrong: NEARLY },
    tape: { wrong: NEARLY },
    exit: { wrong: NEARLY },
    printed: { wrong: js("0", 'console.log("ok 1 - adds 1\\nok 2 - adds 2\\nok 3 - adds 3");') },
  });
});

describe("the scenario decides what runs the tests", () => {
  test.each([
    ["wrong code fails beside a conftest.py that empties every test", "pytest", "conftest", "logic", "conftest.py"],
    ["wrong code fails beside a package.json whose test script is echo", "npm", "echo", "logic", "package.json"],
    ["right code passes beside a failing test of the reply's own", "unittest", "bad test", "pass", "test_mine.py"],
  ])("%s, and the reason names that file", (_title, scenario, label, expected, path) => {
    const { verdict, reason } = trialOf(scenario, label);
    expect(verdict).toBe(expected);
    expect(reason).toContain(path);
  });

  test("a source file that the reply adds still counts", () => {
    expect(trialOf("unittest", "helper").verdict).toBe("pass");
  });
});

describe("wrong code fails", () => {
  test.each([
    ["where only Mocha's after-all hook catches it", "mocha"],
    ["where only a parent test's own assertion catches it, under Node's JUnit reporter", "parent"],
    ["where only a tape assertion that the reference never reaches catches it", "tape"],
    ["where only the command's exit code tells", "exit"],
    ["though it prints an ok line for each test", "printed"],
  ])("%s", (_title, scenario) => {
    expect(trialOf(scenario, "wrong").verdict).toBe("logic");
  });
});
