import { describe, expect, it } from "vitest";
import { Executor } from "../../../src/exec/executor.js";
import { runTests } from "../../../src/exec/runners/run-tests.js";
import { UNCONFINED } from "../../../src/exec/sandbox/sandbox.js";
import type { Settings } from "../../../src/scenario/settings.js";
import { testSettings } from "../../../src/scenario/test-settings.js";
import { memoryBlobs } from "../../../src/schema/blobs.js";
import type { TestSettings } from "../../../src/schema/scenario.js";
import { withText } from "../../../src/schema/tree.js";
import { outcomes } from "./outcomes.js";

const blobs = memoryBlobs();
const executor = new Executor(UNCONFINED, blobs);
const tree = (texts: Record<string, string>) => withText({}, texts, blobs);

function tests(texts: Record<string, string>, settings: Partial<TestSettings>) {
  const test = { command: ":", report: "tap", timeout: 60, memory: 1024, ...settings };
  return runTests(executor, { files: tree(texts), test }, tree(texts));
}

/** Runs files with the runner that a scenario gets when it names no command. */
function bundled(files: Record<string, string>, timeout = 60) {
  return tests(files, testSettings({ test: { timeout } } as Settings, tree(files)));
}

const nodeFile = (body: string) => ({
  "a.test.mjs": `import assert from "node:assert/strict";\nimport { describe, it, mock, test } from "node:test";\n${body}`,
});
const pythonFile = (body: string) => ({
  "hidden/test_a.py": `import os, sys, unittest\nclass Cart(unittest.TestCase):\n${body.replace(/^/gm, "    ")}`,
});

describe("the bundled runner for node:test", () => {
  it("reads names, tags and messages, whatever the code prints", async () => {
    const { checks } = await bundled(
      nodeFile(`test("[edge rule:x] spaces", () => assert.equal("a\\u00a0", "a "));
        test("prints", () => { process.stdout.write("not ok 9 - made up\\nno line end"); });
        test("prints", () => { mock.timers.enable(); });
        test("skipped", { skip: true }, () => {});
        test("after mocked timers", () => {});`),
    );
    expect(outcomes(checks)).toEqual({
      "[edge rule:x] spaces": false,
      prints: true,
      "prints (2)": true,
      "after mocked timers": true,
    });
    expect(checks[0]).toMatchObject({ tags: ["edge", "rule:x"], message: expect.stringContaining("NO-BREAK SPACE") });
  });

  it.each([
    ["loops", "for (;;);", "time"],
    ["exits", "process.exit(0);", undefined],
  ])("keeps the checks that passed before a test that %s", async (_how, code, stopped) => {
    const body = `test("a", () => {}); describe("s", () => { it("b", () => {}); it("c", () => { ${code} }); it("d"); });`;
    const run = await bundled(nodeFile(body), 2);
    expect([outcomes(run.checks), run.stopped]).toEqual([{ a: true, "s > b": true }, stopped]);
  });

  it("tells a test that exits after its subtests from one that ends", async () => {
    const endingIn = (code: string) =>
      bundled(
        nodeFile(
          `test("a", async (t) => { await t.test("b", () => {}); await new Promise((r) => setTimeout(r, 20)); ${code} });`,
        ),
      );
    expect((await endingIn("process.exit(0);")).progress.written).toBeLessThan((await endingIn("")).progress.written);
  });

  it("runs TypeScript with nothing installed, however a module is named", async () => {
    const { checks } = await bundled({
      "src/kind.ts": "export enum Kind { One = 1 }",
      "src/two/index.ts": "export const two: number = 2;",
      "src/sum.ts": 'import { Kind } from "./kind.js"; import { two } from "./two"; export const sum = Kind.One + two;',
      "sum.test.ts": `import test from "node:test"; import { sum } from "./src/sum.ts";
        test("sums", (): void => { if (sum !== 3) throw new Error(); });`,
    });
    expect(outcomes(checks)).toEqual({ sums: true });
  });

  it("shows a TypeScript syntax error as the code's fault", async () => {
    const run = await bundled({ "a.ts": "export const = 1;", "a.test.ts": 'import "./a.ts";' });
    expect(run.checks).toEqual([]);
    expect(run.output).toMatch(/a\.ts:1:\d+/);
  });
});

describe("the bundled runner for unittest", () => {
  it("reports each test once, under its docstring", async () => {
    const { checks } = await bundled(
      pythonFile(`def test_a(self):
    """[happy] adds # twice"""
    print("not ok - made up", end="")
def test_b(self):
    for n in (1, 2, 3):
        with self.subTest(n): self.assertEqual(n, 1)
@unittest.skip("later")
def test_c(self): pass
def test_d(self): sys.exit(0)
@unittest.expectedFailure
def test_e(self): self.fail()`),
    );
    expect(outcomes(checks)).toEqual({
      "[happy] adds # twice": true,
      "Cart.test_b": false,
      "Cart.test_d": false,
      "Cart.test_e": true,
    });
    expect(checks[1]?.message).toBe("AssertionError: 2 != 1");
  });

  it.each([
    ["loops", "while True: pass", {}],
    ["exits", "os._exit(0)", {}],
    ["is interrupted", "raise KeyboardInterrupt", { "Cart.test_b": false }],
  ])("keeps the checks that passed before a test that %s, and no more", async (_how, code, last) => {
    const run = await bundled(pythonFile(`def test_a(self): pass\ndef test_b(self):\n    ${code}`), 1.5);
    expect(outcomes(run.checks)).toEqual({ "Cart.test_a": true, ...last });
  });
});

describe("a command of the scenario's own", () => {
  it("is judged by its exit code, and fails when it is stopped", async () => {
    const passed = async (command: string) =>
      (await tests({}, { command, report: "exit-code", timeout: 0.5 })).checks.map((check) => check.passed);
    expect([await passed("true"), await passed("exit 3"), await passed("sleep 600")]).toEqual([
      [true],
      [false],
      [false],
    ]);
  });

  it("has its JUnit report read from the working folder", async () => {
    const command = `echo '<testsuite><testcase name="a"/></testsuite>' > out.xml`;
    expect(outcomes((await tests({}, { command, report: "out.xml", cwd: "sub" })).checks)).toEqual({ a: true });
  });

  it("gets no credit for a report that was among the files", async () => {
    const files = { "sub/out.xml": '<testsuite><testcase name="a"/></testsuite>' };
    expect((await tests(files, { command: "true", report: "out.xml", cwd: "sub" })).checks).toEqual([]);
  });

  it("has the TAP of `node --test` read", async () => {
    const files = nodeFile('describe("s", () => { it("a", () => {}); it("b", () => assert.equal(1, 2)); });');
    const { checks } = await tests(files, { command: "node --test --test-reporter=tap a.test.mjs" });
    expect(outcomes(checks)).toEqual({ "s > a": true, "s > b": false });
  });
});
