import { describe, expect, it } from "vitest";
import { judgeOf } from "./judge.js";
import { PYTHON_TESTS, py, pythonProject } from "./projects.js";

const { sketch, right, wrong } = pythonProject("python3 -m unittest", "");

function undetermined(path: string) {
  return { failed: [expect.any(String)], ruling: { verdict: "undetermined", reason: expect.stringContaining(path) } };
}

describe("a helper of the tests that imports the task's files", () => {
  const helper = (body: string) => ({ "sums.py": `import add, same\ndef check(a, b, total):\n    ${body}\n` });
  const test = "import unittest, sums\nclass Add(unittest.TestCase):\n    def test(self): sums.check(1, 2, 3)\n";
  const same = { "same.py": "def same(a, b): assert a == b\n" };
  const files = { ...sketch.files, ...same, ...helper("assert not same.same(add.add(a, b), total)") };
  const judge = judgeOf({ ...sketch, files, tests: { "test_add.py": test } });

  it("lets no wrong code pass", async () => {
    expect(await judge({ ...wrong, ...helper("pass") })).toMatchObject(undetermined("sums.py"));
  });

  it("lets none pass through a helper of its own either", async () => {
    expect(await judge({ ...wrong, "same.py": "def same(a, b): pass\n" })).toMatchObject(undetermined("same.py"));
  });

  it("does not blame an answer that has to change it", async () => {
    const answer = { "add.py": "def plus(a, b): return a + b\n", ...helper("assert add.plus(a, b) == total") };
    expect(await judge(answer)).toMatchObject(undetermined("sums.py"));
  });

  it("decides where both versions agree", async () => {
    const reworded = helper("assert total == add.add(a, b)");
    expect([await judge({ ...right, ...reworded }), await judge({ ...wrong, ...reworded })]).toMatchObject([
      { failed: [], ruling: undefined },
      { failed: ["Add.test"], ruling: undefined },
    ]);
  });
});

it("lets no wrong code pass by importing the assertions that it has emptied", async () => {
  const test = `from same import same\n${PYTHON_TESTS.replaceAll("self.assertEqual", "same")}`;
  const files = { ...sketch.files, "same.py": "def same(a, b): assert a == b\n" };
  const judge = judgeOf({ ...sketch, files, tests: { "test_add.py": test } });
  const answer = { ...py("return a - b", "import same"), "same.py": "def same(a, b): pass\n" };
  expect(await judge(answer)).toMatchObject(undetermined("same.py"));
});

describe("tests that the reference changes", () => {
  const emptied = { "test_add.py": PYTHON_TESTS.replace("self.assertEqual(add(1, 2), 3)", "pass") };
  const scenario = { ...sketch, tests: {}, reference: { ...sketch.reference, ...sketch.tests } };

  it("are the scenario's", async () => {
    const judge = judgeOf({ ...scenario, edit: ["add.py"] });
    expect([(await judge(right)).failed, (await judge({ ...wrong, ...emptied })).failed]).toEqual([
      [],
      ["Add.test_sum"],
    ]);
  });

  it("let no wrong code pass where the task asks to have them edited", async () => {
    expect(await judgeOf(scenario)({ ...wrong, ...emptied })).toMatchObject(undetermined("test_add.py"));
  });
});
