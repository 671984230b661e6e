import { expect, it } from "vitest";
import { restoreHarness } from "../../../src/exec/runners/harness/restore.js";
import { memoryBlobs } from "../../../src/schema/blobs.js";
import { applyChanges, changesBetween, treeText, withText } from "../../../src/schema/tree.js";

type Texts = Record<string, string>;

const manifest = (fields: object) => ({ "package.json": JSON.stringify(fields) });
const START = {
  ...manifest({ scripts: { test: "sh run.sh", start: "node app.js" } }),
  "run.sh": "node check.js && cc lib.c && sh greet.sh",
  "greet.sh": "",
  "check.js": "",
  "app.js": "",
  "lib.c": "",
  "testimonials.py": "names = []",
  "tests/test_old.py": "assert True",
  "tests/test_more.py": "from asserts import same\nimport shop, money",
  "asserts.py": "def same(a, b): assert a == b",
  "shop.py": "import cart\nassert cart",
  "cart.py": "import money, prices",
  "money.py": "assert 1",
  "prices.py": "",
  ".mocharc.json": '{ "require": "./config/boot.js" }',
  "config/boot.js": "",
  "pyproject.toml": '[project]\nname = "a"\n',
  "setup.cfg": "[metadata]\nname = a\n",
};

/** What counts of a reply, and what is set aside. `null` deletes a file. */
async function restore(reply: Record<string, string | null>, { reference = {} as Texts, editable = ["app.js"] } = {}) {
  const blobs = memoryBlobs();
  const start = withText({}, START, blobs);
  const changes = Object.entries(reply).map(([path, text]) => [path, text === null ? null : { blob: blobs.put(text) }]);
  const harness = { start, reference: withText({}, reference, blobs), hiddenTests: {}, editable, command: "npm test" };
  const { files, setAside } = await restoreHarness(applyChanges(start, Object.fromEntries(changes)), harness, blobs);
  const counted = changesBetween(start, files);
  return { paths: Object.keys(counted), counted: treeText(counted, blobs), setAside };
}

it.each([
  ["conftest.py", "harness"],
  ["pytest.ini", "harness"],
  ["src/sitecustomize.py", "harness"],
  ["unittest.py", "harness"],
  ["jest.config.js", "harness"],
  ["__mocks__/fs.js", "harness"],
  [".mocharc.yml", "harness"],
  [".npmrc", "harness"],
  ["node_modules/mocha/index.js", "harness"],
  [".cargo/config.toml", "harness"],
  ["run.sh", "harness"],
  ["check.js", "harness"],
  ["tests/test_old.py", "test"],
  ["tests/__init__.py", "test"],
  ["src/app.spec.ts", "test"],
  ["main_test.go", "test"],
  ["config/boot.js", "harness"],
  ["asserts.py", "test"],
  ["internal/testutil/same.go", "test"],
  ["src/test-utils.tsx", "test"],
  ["fixtures/expected.json", "test"],
])("sets aside a reply's %s", async (path, kind) => {
  expect(await restore({ [path]: "exit" })).toMatchObject({ paths: [], setAside: [{ path, kind }] });
});

it("puts back a test that the reply deletes, or weakens in the chat", async () => {
  expect((await restore({ "tests/test_old.py": null })).paths).toEqual([]);
  expect((await restore({ "tests/test_old.py": "" }, { editable: ["tests/test_old.py"] })).paths).toEqual([]);
});

it("counts new source files, and helpers that the code imports whatever their names", async () => {
  const reply = {
    "app.js": 'import "./test/util.js";',
    "lib.c": "int a;",
    "src/round.js": "",
    "test/util.js": 'require("./test-data");',
    "test/test-data.js": "",
    "testimonials.py": "names = [1]",
  };
  expect(await restore(reply, { editable: ["testimonials.py"] })).toMatchObject({ counted: reply, setAside: [] });
});

it("sets aside a new file of tests, whatever its name", async () => {
  const reply = { "spec/mine.js": 'it("adds", () => {});', "check_mine.py": "def test_add(): pass" };
  expect((await restore(reply)).paths).toEqual([]);
});

it.each([
  "#[cfg(all(test, unix))] mod tests { #[test] fn mine() {} }",
  "mod outer { mod inner { #[cfg(test)] mod tests { #[test] fn mine() {} } } #[test] fn mine() {} }",
])("takes a reply's own tests out of Rust source: %s", async (tests) => {
  const code = "#[cfg(not(test))] fn add() {}";
  const { counted } = await restore({ "src/lib.rs": `${code}\n${tests}\n` });
  expect([counted["src/lib.rs"].includes(code), counted["src/lib.rs"].includes("mine")]).toEqual([true, false]);
});

it("puts the scenario's tests back in an inner module of Rust source", async () => {
  const source = (body: string) => ({ "src/lib.rs": `mod inner { fn add() {} #[test] fn sum() { ${body} } }\n` });
  const { counted } = await restore(source("mine"), { reference: source("strict") });
  expect(counted["src/lib.rs"]).toMatch(/^mod inner \{ fn add\(\) \{\}\s+#\[test\] fn sum\(\) \{ strict \}\s+\}\n$/);
});

it("counts code that the tests import, where it uses the task's files or other code uses it", async () => {
  const reply = { "shop.py": "new", "money.py": "new", "fixtures/league.py": "new" };
  expect(await restore(reply, { editable: ["prices.py"] })).toMatchObject({ counted: reply, setAside: [] });
});

it("counts a helper of the tests once the reply's code imports it", async () => {
  const reply = { "prices.py": "import asserts", "asserts.py": "new" };
  expect((await restore(reply, { editable: ["prices.py"] })).counted).toEqual(reply);
});

it("takes from package.json all but what runs the tests", async () => {
  const scripts = { pretest: "exit", test: "echo", start: "node ." };
  const { counted, setAside } = await restore(manifest({ exports: "./app.js", scripts, jest: { bail: true } }));
  expect([JSON.parse(counted["package.json"]), setAside]).toEqual([
    { exports: "./app.js", scripts: { test: "sh run.sh", start: "node ." } },
    [{ path: "package.json", kind: "harness" }],
  ]);
});

it("takes from pyproject.toml and setup.cfg all but pytest's settings", async () => {
  const { counted } = await restore({
    "pyproject.toml": '[project]\r\nname = "b"\r\n[tool.pytest.ini_options]\r\naddopts = "--co"\r\n',
    "setup.cfg": "[metadata]\nname = b\n[tool:pytest]\naddopts = --co\n",
  });
  expect(Object.values(counted).map((text) => /name = "?b/.test(text) && !text.includes("--co"))).toEqual([true, true]);
});

it("keeps the bytes of a package.json whose scripts are untouched, or that is broken", async () => {
  for (const text of ['{"type":"module",\r\n"scripts":{"test":"sh run.sh"}}', "{"]) {
    expect(await restore({ "package.json": text })).toMatchObject({ counted: { "package.json": text }, setAside: [] });
  }
});

it("runs the tests as the reference does, without holding that against the reply", async () => {
  const reference = { "jest.setup.js": "fixture", ...manifest({ scripts: { test: "jest" } }) };
  const { counted, setAside } = await restore({}, { reference });
  expect([counted["jest.setup.js"], JSON.parse(counted["package.json"]).scripts.test, setAside]).toEqual([
    "fixture",
    "jest",
    [],
  ]);
});

it("leaves to the reply a file of settings that the task is about", async () => {
  const task = { reference: { "vite.config.js": "right" }, editable: ["vite.config.js"] };
  expect((await restore({ "vite.config.js": "wrong" }, task)).counted).toEqual({ "vite.config.js": "wrong" });
});

it("never takes from the reference a file that the reply was to write", async () => {
  const reference = { "greet.sh": "right", "pytest.ini": "right", "tests/factory.py": "right" };
  expect((await restore({}, { reference })).paths).toEqual([]);
});

it("tells a shell script under test from one that runs the tests, where both are in the chat", async () => {
  const reply = { "greet.sh": "new", "run.sh": "new" };
  expect((await restore(reply, { editable: Object.keys(reply) })).paths).toEqual(["greet.sh"]);
});
