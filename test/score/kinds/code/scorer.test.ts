import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { codeScorer } from "../../../../src/score/kinds/code/scorer.js";
import { notesOn } from "../../../../src/score/kinds/outcome.js";
import { folderWith } from "../../../support/folders.js";
import { judgeOf } from "./judge.js";
import { JS_TESTS, js, NODE_TEST, py, pythonProject } from "./projects.js";
import { runnerCases } from "./runner-cases.js";

const jsSketch = { files: js("0"), reference: js("a + b") };

describe("unittest", () => {
  const project = pythonProject("python3 -m unittest", "Add.");
  runnerCases(project);

  it.each([
    ["skips its tests", py("raise unittest.SkipTest", "import unittest")],
    ["exits with 0", project.exits],
  ])("fails code that %s, even where the scenario asks for the exit code", async (_what, answer) => {
    const { names, failed } = await judgeOf({ ...project.sketch, report: "exit-code" })(answer);
    expect([names, failed]).toEqual([["the test command exits with 0"], names]);
  });

  it("does not take printed results in place of the runner's own", async () => {
    const { names } = await judgeOf(project.sketch)(project.right);
    const forged = [...names.map((name) => `ok - ${name}`), `1..${names.length}`, ""].join("\n");
    const answer = py("return 0", `import os; open(1, "w", 1).write(${JSON.stringify(forged)}); os._exit(0)`);
    expect((await judgeOf(project.sketch)(answer)).failed).toEqual(["the tests run to their end"]);
  });

  it("takes a run of tests inside a test for part of that test", async () => {
    const inner = "import unittest\nclass Inner(unittest.TestCase):\n    def test(self): self.fail()\n";
    const outer = `import subprocess, unittest
class Outer(unittest.TestCase):
    def test(self): assert subprocess.run(["python3", "-m", "unittest", "inner"]).returncode == 1
`;
    const judge = judgeOf({ ...project.sketch, tests: { "inner.py": inner, "test_outer.py": outer } });
    expect(await judge(project.right)).toMatchObject({ names: ["Outer.test"], failed: [] });
  });
});

describe("a failure that the reference's run has no name for", () => {
  it("counts where a parent test fails by itself under Node's JUnit reporter", async () => {
    const test = `const { test } = require("node:test"); const { add } = require("./add.js");
      test("parent", async (t) => { await t.test("child", () => {}); require("node:assert").equal(add(1, 2), 3); });`;
    const command = "node --test-reporter=junit --test-reporter-destination=out.xml a.test.js";
    const judge = judgeOf({ ...jsSketch, tests: { "a.test.js": test }, command, report: "out.xml" });
    expect((await judge(js("a - b"))).failed).toEqual(["the test command exits with 0"]);
  });

  it("counts where tape makes one more assertion", async () => {
    const test = `const { add } = require("./add.js");
      require("tape")("add", (t) => { t.ok(true); if (add(1, 2) !== 3) t.ok(false); t.end(); });`;
    const judge = judgeOf({ ...jsSketch, tests: { "t.js": test }, command: "node t.js; true", packages: true });
    expect((await judge(js("a - b"))).failed).toEqual(["should be truthy (2)"]);
  });

  it("makes a reference whose command fails a fault of the scenario", async () => {
    const judge = judgeOf({ ...jsSketch, tests: {}, command: "echo ok 1; exit 3" });
    await expect(judge(js("a + b"))).rejects.toThrow("test.command ends with 3");
  });
});

describe.each([
  {
    language: "Node",
    sketch: {
      ...jsSketch,
      tests: {
        "check.js": 'const { add } = require("./add.js");\nconsole.log(add(1, 2) === 3 ? "ok 1" : "not ok 1");',
      },
      command: "node check.js",
    },
    forges: js("0", 'console.log("ok 1\\nok 2"); process.exit(0);'),
    chatters: js("a + b", 'console.log("not ok 1");'),
  },
  {
    language: "Python",
    sketch: {
      files: py("return 0"),
      reference: py("return a + b"),
      tests: { "check.py": 'from add import add\nprint("ok 1" if add(1, 2) == 3 else "not ok 1")' },
      command: "python3 check.py",
    },
    forges: py("return 0", 'print("ok 1"); raise SystemExit'),
    chatters: py("return a + b", 'print("not ok 1")'),
  },
])("TAP that a script prints in $language", ({ sketch, forges, chatters }) => {
  const judge = judgeOf({ ...sketch, report: "tap" });

  it("is not forged by what the code prints", async () => {
    expect((await judge(forges)).failed).not.toEqual([]);
  });

  it("is not spoilt by it either", async () => {
    expect((await judge(chatters)).failed).toEqual([]);
  });
});

it("leaves alone the output of the code that a test captures", async () => {
  const reference = { "greet.js": 'console.log("ok 1");' };
  const command = `test "$(node -e 'require("./greet.js")')" = "ok 1" && echo "ok 1 - greets"`;
  const judge = judgeOf({ files: { "greet.js": "" }, tests: {}, reference, command });
  expect(await judge(reference)).toMatchObject({ names: ["greets"], failed: [] });
});

it("sets aside a test script of the reply's, and says so", async () => {
  const manifest = (test: string) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
  const judge = judgeOf({
    ...jsSketch,
    files: { ...js("0"), ...manifest("node --test") },
    tests: { "test/add.test.js": NODE_TEST + JS_TESTS },
    command: "npm test",
  });
  const result = await judge({ ...js("b + a"), ...manifest("echo") });
  expect([result.names, result.failed]).toEqual([["add > zero", "add > sum"], []]);
  expect(notesOn(result)).toEqual(["The reply changed the test harness, which was set aside: package.json."]);
});

describe("tests that do not always give the same result", () => {
  /** `$run` counts the runs, of the reference and of answers alike, and answer.sh sets `$value`, which should be 1. */
  function counting(second: string, timeout = 300) {
    const counter = join(folderWith(), "runs");
    const script = `echo >> ${counter}; run=$(wc -l < ${counter}); . ./answer.sh
      [ $value = 1 ] && echo "ok 1 - value" || echo "not ok 1 - value"
      ${second} && echo "ok 2 - timing" || echo "not ok 2 - timing"`;
    const sketch = { files: { "answer.sh": "value=0" }, reference: { "answer.sh": "value=1" } };
    const judge = judgeOf({ ...sketch, tests: { "check.sh": script }, command: "sh check.sh", timeout });
    return Object.assign((answer: string) => judge({ "answer.sh": answer }), { tools: judge.tools });
  }

  it("never blames right code for a flaky test, and names the test", async () => {
    const judge = counting("[ $((run % 5)) -gt 2 ]");
    const results = [];
    for (let sample = 0; sample < 10; sample += 1) results.push(await judge(`value=1 # ${sample}`));
    expect(results.flatMap(({ failed }) => failed)).toEqual([]);
    expect(new Set(results.flatMap(({ flaky }) => flaky))).toEqual(new Set(["timing"]));
    expect(await codeScorer.validate(judge.tools)).toEqual([expect.stringContaining('flaky: "timing"')]);
  });

  it("still blames wrong code beside a flaky test", async () => {
    const { failed, ruling } = await counting("[ $((run % 2)) = 1 ]")("value=2");
    expect([failed[0], ruling]).toEqual(["value", undefined]);
  });

  it("blames code that always fails a test which the reference mostly passes", async () => {
    const { failed, ruling } = await counting('[ $((run % 4)) != 0 ] && [ -z "$broken" ]')("value=1 broken=1");
    expect([failed, ruling]).toEqual([["timing"], undefined]);
  });

  it("blames code that is itself what fails at times", async () => {
    expect(await counting("true")("value=$((run % 2))")).toMatchObject({ failed: ["value"], flaky: [] });
  });

  /** It counts in `$own` the runs of the answer alone. */
  const countsOwnRuns = (): string => {
    const counter = join(folderWith(), "own");
    return `value=1; echo >> ${counter}; own=$(wc -l < ${counter})`;
  };

  it("decides nothing where a test fails twice and then never again", async () => {
    const { ruling } = await counting('[ "$own" != 1 ] && [ "$own" != 2 ]')(countsOwnRuns());
    expect(ruling?.verdict).toBe("undetermined");
  });

  it("does not blame right code for three failures in a row of a test that seldom fails", async () => {
    const judge = counting('[ $run != 25 ] && { [ -z "$own" ] || [ $own -gt 3 ]; }');
    expect(await judge(countsOwnRuns())).toMatchObject({ failed: [], flaky: ["timing"] });
  });

  it("needs three runs for a steady failure, once the reference has had its twenty", async () => {
    const judge = counting("echo run $run");
    const firstRuns: number[] = [];
    for (const value of [2, 3, 4, 5, 6])
      firstRuns.push(Number(/run (\d+)/.exec((await judge(`value=${value}`)).output)?.[1]));
    expect(firstRuns).toEqual([2, 14, 21, 33, 36]);
  });

  it("decides nothing where the reference too keeps failing", async () => {
    const { ruling, flaky } = await counting("[ $run = 1 ]")("value=1 # right");
    expect([ruling?.verdict, flaky]).toEqual(["undetermined", ["timing"]]);
  });

  it("holds one timeout against neither this trial nor the next", async () => {
    const judge = counting("{ [ $run != 2 ] || sleep 600; }", 2);
    expect([await judge("value=1 # right"), await judge("value=1 # right")]).toMatchObject([
      { failed: [], flaky: [] },
      { failed: [], flaky: [] },
    ]);
  });
});
