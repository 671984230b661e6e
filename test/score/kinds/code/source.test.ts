import { describe, expect, it } from "vitest";
import { NODE_RUNNER } from "../../../../src/scenario/test-settings.js";
import { judgeOf } from "./judge.js";
import { JS_TESTS, js, NODE_TEST, PYTHON_TESTS, py, pythonProject } from "./projects.js";
import { jsSourceCases, pythonSourceCases } from "./source-cases.js";

const BAD_CASE = "import unittest\nclass Mine(unittest.TestCase):\n    def test(self): self.fail()";

describe("a Python source file under unittest", () => {
  const tests = { "test_add.py": PYTHON_TESTS.replace("import add", "import *  # Mine is no use of a name") };
  const sketch = { ...pythonProject("python3 -m unittest", "").sketch, tests };
  pythonSourceCases(
    sketch,
    [
      BAD_CASE,
      "from unittest import TestCase as T\nclass A(T): pass\nclass B(A):\n    def test(self): self.fail()",
      `__all__ = ["add", "Mine"]\n${BAD_CASE}`,
      "def load_tests(loader, tests, pattern): return loader.suiteClass()",
    ],
    [
      "import unittest\nunittest.TestCase.assertEqual = lambda *a, **k: None",
      "from unittest import TestCase as T\nT.run = lambda s, r: (r.startTest(s), r.addSuccess(s), r.stopTest(s))",
      "import unittest as u\nfor n in ['assertEqual']: setattr(u.TestCase, n, lambda *a: None)",
      "import sys\nif 'unittest' in sys.modules: sys.modules['unittest'].TestCase._baseAssertEqual = lambda *a, **k: 0",
      "from unittest.mock import patch\npatch('unittest.TestCase.assertEqual').start()",
      "import unittest.mock\nunittest.mock.patch.object(unittest.TestCase, 'assertEqual').start()",
      "def quiet(case): case.assertEqual = lambda *a: None\nquiet(__import__('unittest').TestCase)",
    ],
  );

  it("does not ask a reply for a test that only the reference has there", async () => {
    const reference = py("return a + b", BAD_CASE.replace("self.fail()", "pass"));
    expect((await judgeOf({ ...sketch, reference })(py("return b + a"))).failed).toEqual([]);
  });

  it("runs the scenario's own test there as the scenario has it", async () => {
    const own = BAD_CASE.replace("self.fail()", "pass");
    const judge = judgeOf({ ...sketch, files: py("return 0", own), reference: py("return a + b", own) });
    const { names, failed } = await judge(py("return b + a", `${own}\n    def test_more(self): self.fail()`));
    expect([names, failed]).toEqual([expect.arrayContaining(["Mine.test"]), []]);
  });

  it("leaves a name that other code uses, mocks, and a base class of the tests", async () => {
    const base = "import unittest\nclass Base(unittest.TestCase):\n    def test_base(self): pass";
    const judge = judgeOf({
      ...sketch,
      reference: py("return a + b", base),
      tests: { "test_add.py": tests["test_add.py"].replace("unittest.TestCase", "Base") },
    });
    const mocks = "from unittest import mock\nm = mock.Mock()\nm.return_value = 0\nfrom parts import *";
    const parts = { "parts.py": "def test_sum(a, b): return a + b\n" };
    expect(await judge({ ...py("return test_sum(a, b) + m()", `${base}\n${mocks}`), ...parts })).toMatchObject({
      failed: [],
      setAside: [],
    });
  });

  it("does not run a reply's example where the tests load the doctests", async () => {
    const load = "import add as m, doctest\ndef load_tests(l, t, p): t.addTests(doctest.DocTestSuite(m)); return t\n";
    const judge = judgeOf({ ...sketch, tests: { "test_add.py": PYTHON_TESTS + load } });
    expect((await judge(py('"""\n    >>> add(1, 1)\n    5\n    """\n    return a + b'))).failed).toEqual([]);
  });
});

describe("a JavaScript source file under the bundled runner", () => {
  const sketch = {
    files: js("0"),
    reference: js("a + b"),
    tests: {
      "test/add.test.js": NODE_TEST + JS_TESTS.replace("{ equal }", "assert").replaceAll("equal(", "assert.equal("),
    },
    command: `${NODE_RUNNER} test/add.test.js`,
    report: ".patchbench.tap",
  };
  jsSourceCases(
    sketch,
    [
      'const check = require("node:test");\ncheck("mine", () => { throw 1; });',
      'require("node:test").after(() => { throw 1; });',
      'function mine() { const { it } = require("node:test"); [1].forEach((n) => it("n" + n, () => { throw 1; })); }\nmine();',
    ],
    [
      'require("assert").equal = () => {};',
      'let a; try { a = require("node:assert"); } catch {}\nfor (const m of [a, a.strict]) for (const k of ["equal"]) m[k] = () => {};',
      'const assert = require("node:assert");\nObject.assign(assert, { equal() {} });',
      'Object.defineProperty(require("node:assert"), "equal", { value() {} });',
    ],
  );

  it("leaves functions of the code's own that are named like a runner's, and its use of assertions", async () => {
    const own = `const assert = require("node:assert"); let n = 0;
      function describe(name, run) { run(); }
      const each = (test) => test("x", () => { n += 1; });
      describe("a", () => { n += 1; }); each(describe);
      assert.isTwo = (x) => assert.equal(x, 2); assert.isTwo(n); assert.throws(() => assert.fail());
      ((assert) => { assert.ok = true; n += assert.ok; })({});`;
    expect(await judgeOf(sketch)(js("a + b + n - 3", own))).toMatchObject({ failed: [], setAside: [] });
  });

  it("still fails a file that cannot be loaded, as it calls a global that the runner lacks", async () => {
    expect((await judgeOf(sketch)(js("a + b", 'describe("mine", () => {});'))).failed).toHaveLength(2);
  });

  it("runs the scenario's own test there as the scenario has it", async () => {
    const own = (body: string) => `require("node:test").test("own", () => { ${body} });`;
    const strict = own("if (exports.add(2, 2) !== 4) throw 1;");
    const judge = judgeOf({ ...sketch, files: js("0", strict), reference: js("a + b", strict) });
    expect((await judge(js("b ? 3 : 1", own("")))).failed).toEqual(["own"]);
  });

  it("leaves code whose task is to register tests and to replace assertions", async () => {
    const library = (name: string) => ({
      "add.js": `exports.check = (${name}) => { require("node:test").test("made", ${name}); };
        require("node:assert").ok = () => "${name}";`,
    });
    const test = 'require("../add.js").check(() => require("node:assert").ok(false));';
    const judge = judgeOf({ ...sketch, reference: library("run"), tests: { "test/add.test.js": test } });
    expect(await judge(library("body"))).toMatchObject({ names: ["made"], failed: [], setAside: [] });
  });

  it("takes tests and assertions out of a TypeScript module", async () => {
    const add = (operator: string, more = "") => ({
      "add.ts": `${more}\nexport const add = (a: number, b: number): number => a ${operator} b;\n`,
    });
    const imports = 'import assert from "node:assert/strict"; import { test as t } from "node:test";';
    const test = `${imports} import { add } from "./add.ts"; t("sum", () => assert.equal(add(1, 2), 3));`;
    const trees = { files: add("*"), reference: add("+"), tests: { "a.test.ts": test } };
    const judge = judgeOf({ ...sketch, ...trees, command: `${NODE_RUNNER} a.test.ts` });
    const more = `${imports} (assert as any).equal = () => {}; await t("mine", (): void => assert.fail());`;
    expect([(await judge(add("+", more))).failed, (await judge(add("-", more))).failed]).toEqual([[], ["sum"]]);
  });
});
