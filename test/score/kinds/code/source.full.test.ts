import { describe } from "vitest";
import { jsProject, pythonProject } from "./projects.js";
import { jsSourceCases, pythonSourceCases } from "./source-cases.js";

const ONLY = 'if (typeof it === "function") it.only("mine", () => {});';
const FAILING = 'describe("mine", () => { it("fails", () => { throw 1; }); });\nafterEach(() => { throw 1; });';

function sketchOf(script: string, header: string, sum: string) {
  const test = `${header}const { add } = require("../add.js");\nit("sum", () => { ${sum}; });`;
  return { ...jsProject(script, "", "").sketch, tests: { "test/add.test.js": test }, command: script };
}

describe("a source file under pytest, with a JUnit report", () => {
  const test =
    "import pytest\nfrom add import *\nclass TestAdd:\n    def test_sum(self): assert add(1, 2) == pytest.approx(3)\n";
  const { sketch } = pythonProject("python3 -m pytest --junitxml=out.xml", "");
  pythonSourceCases(
    { ...sketch, tests: { "test_add.py": test }, report: "out.xml" },
    [
      "def test_sum(): assert False\nclass TestMine:\n    def test(self): assert False",
      "import pytest\n@pytest.fixture(autouse=True)\ndef mine(): raise ValueError\npytestmark = pytest.mark.skip",
    ],
    [
      "import pytest\npytest.approx = lambda n: -1",
      "from _pytest.python import Function\nFunction.runtest = lambda s: 0",
    ],
  );
});

describe("a source file that pytest takes for tests", () => {
  const { sketch } = pythonProject("python3 -m pytest -o python_files=*.py", "");
  pythonSourceCases(sketch, ["def test_mine(): assert False"], []);
});

describe("a source file under Mocha", () =>
  jsSourceCases(
    sketchOf("mocha", 'const chai = require("chai");\n', "chai.expect(add(1, 2)).to.equal(3)"),
    [ONLY, FAILING],
    [
      'const { Assertion } = require("chai");\nAssertion.prototype.assert = () => {};',
      'require("chai").Assertion.overwriteMethod("equal", () => () => {});',
      "const plain = it;\nglobal.it = (name) => plain(name, () => {});",
    ],
  ));

describe.each(["jest --config={}", "vitest run --globals"])("a source file under %s", (script) =>
  jsSourceCases(
    sketchOf(script, "", "expect(add(1, 2)).toBe(3)"),
    [`${ONLY}\n${FAILING}\ntest.each([1])("n", () => { throw 1; });`],
    ["globalThis.expect = () => ({ toBe() {} });", "expect.extend({ toBe: () => ({ pass: true }) });"],
  ),
);
