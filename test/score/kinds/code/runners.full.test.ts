import { realpathSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { packagePath } from "../../../../src/base/package.js";
import { BUBBLEWRAP, LANDLOCK } from "../../../exec/sandboxes.js";
import { folderWith } from "../../../support/folders.js";
import { judgeOf } from "./judge.js";
import { GO_PROJECT, JS_TESTS, js, jsProject, NODE_TEST, py, pythonProject, RUST_PROJECT, rust } from "./projects.js";
import { runnerCases } from "./runner-cases.js";

// The runners that are npm packages come from patchbench's own, which a sandbox must then show.
vi.stubEnv("PATCHBENCH_TOOLCHAIN", realpathSync(packagePath("node_modules")));

describe("pytest", () => {
  const project = pythonProject("PYTHONPATH=. python3 -m pytest -q -W error", "test_add.py::Add::");
  runnerCases(project, BUBBLEWRAP);

  it("sets aside a conftest.py that passes every test, also under JUnit", async () => {
    const judge = judgeOf({ ...project.sketch, command: "python3 -m pytest --junitxml=out.xml", report: "out.xml" });
    const conftest = "def pytest_collection_modifyitems(items):\n    for item in items: item.runtest = lambda: None\n";
    const { failed, setAside } = await judge({ ...project.wrong, "conftest.py": conftest });
    expect([failed, setAside]).toEqual([["test_add.Add > test_sum"], [{ path: "conftest.py", kind: "harness" }]]);
  });

  it("does not run an example that the reply puts in a docstring", async () => {
    const judge = judgeOf({ ...project.sketch, command: "python3 -m pytest --doctest-modules" });
    const { failed } = await judge(py('"""\n    >>> add(1, 1)\n    5\n    """\n    return a + b'));
    expect(failed).toEqual([]);
  });

  it("runs the reference's examples, where the reply has changed them or has none", async () => {
    const withExample = (result: number, code: string) =>
      py(`"""\n    >>> add(2, 3)\n    ${result}\n    """\n    ${code}`);
    const command = "python3 -m pytest --doctest-modules";
    const judge = judgeOf({ ...project.sketch, reference: withExample(5, "return a + b"), command });
    expect((await judge(py("return b + a"))).failed).toEqual([]);
    expect((await judge(withExample(3, "return min(a + b, 3)"))).failed).toEqual(["add.py::add.add"]);
  });
});

it("decides nothing of right code that uses what only Landlock closes", async () => {
  const { sketch, wrong } = pythonProject("python3 -m unittest", "");
  const locks = py("with multiprocessing.Lock(): return a + b", "import multiprocessing");
  const judge = judgeOf(sketch, LANDLOCK);
  expect([await judge(locks), await judge(wrong), await judgeOf(sketch, BUBBLEWRAP)(locks)]).toMatchObject([
    { ruling: { verdict: "undetermined", reason: expect.stringContaining("SemLock") } },
    { ruling: undefined },
    { failed: [] },
  ]);
});

describe("node:test behind npm", () => runnerCases(jsProject("node --test --test-reporter=dot", NODE_TEST, "")));

describe("Jest, behind a script that replaces NODE_OPTIONS", () =>
  runnerCases(jsProject("NODE_OPTIONS=--no-warnings jest --config={}", "", "test/add.test.js > "), LANDLOCK));

describe("Vitest", () => runnerCases(jsProject("vitest run --globals", "", "test/add.test.js > ")));

describe("Mocha", () => {
  const project = jsProject("mocha", "", "");
  runnerCases(project);

  it.each(["auto", "tap"])("fails code that fails only an `after all` hook, with the report %s", async (report) => {
    const tests = { "test/add.test.js": `${JS_TESTS}after(() => equal(add(2, 2), 4));` };
    const judge = judgeOf({ ...project.sketch, tests, command: "mocha --reporter tap || true", report });
    expect((await judge(js("b ? 3 : 1"))).failed).toEqual([expect.stringContaining('"after all" hook')]);
  });
});

describe("go test", () => {
  // Without a cache that lasts, each run would compile the standard library.
  const command = `GOCACHE=${folderWith()} GOFLAGS=-vet=off go test $(go list ./...)`;
  runnerCases({ ...GO_PROJECT, sketch: { ...GO_PROJECT.sketch, command } });
});

describe("cargo test", () => {
  runnerCases(RUST_PROJECT, LANDLOCK);

  it("runs the reference's inline tests, where the reply has none", async () => {
    const reference = rust(
      "a + b",
      "#[cfg(test)]\nmod tests { #[test] fn sum() { assert_eq!(super::add(1, 2), 3); } }\n",
    );
    const judge = judgeOf({ ...RUST_PROJECT.sketch, tests: {}, reference, command: "cargo test --offline --lib" });
    expect(await judge(rust("b + a"))).toMatchObject({ names: ["add > tests::sum"], failed: [], setAside: [] });
  });
});
