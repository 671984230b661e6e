import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { draftExercise } from "../../src/author/polyglot/exercise.js";
import { TRACKS } from "../../src/author/polyglot/tracks.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { treeText } from "../../src/schema/tree.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const config = (solution: string[], test: string[], example: string[]) => ({
  ".meta/config.json": JSON.stringify({ files: { solution, test, example } }),
});

function python(name: string, changes: Record<string, string> = {}) {
  const files = {
    ...config(["two.py"], ["two_test.py"], [".meta/example.py"]),
    ".docs/introduction.md": "# Story\n",
    ".docs/instructions.md": "# Give two\n",
    ".docs/hints.md": "Not for the model.\n",
    ".meta/example.py": "VALUE = 2\n",
    "two.py": "VALUE = None\n",
    "two_test.py": "import two, unittest\nclass T(unittest.TestCase):\n    def test(self): assert two.VALUE == 2\n",
    ...changes,
  };
  return Object.entries(files).map(([path, text]) => [`python/exercises/practice/${name}/${path}`, text]);
}

async function draftOf(language: string, files: Record<string, string>) {
  const blobs = memoryBlobs();
  const { settings, parts } = await draftExercise(folderWith(files), language, TRACKS[language], blobs);
  return {
    ...settings,
    ...Object.fromEntries(Object.entries(parts).map(([name, tree]) => [name, treeText(tree, blobs)])),
  };
}

it("imports the exercises that can be scored, lists the others with the reason, and never overwrites", async () => {
  const exercises = [
    python("good"),
    python("done", { "two.py": "VALUE = 2\n" }),
    python("torn", { ".meta/config.json": "{" }),
  ];
  const source = folderWith(Object.fromEntries(exercises.flat()));
  const out = folderWith();
  const args = ["scenarios", "import", "polyglot", source, "--out", out];
  expect((await patchbenchJson(args)).scenarios).toMatchObject([
    { suite: "python", name: "done", valid: false, problems: [expect.stringContaining("already passes")] },
    { suite: "python", name: "good", valid: true },
    { suite: "python", name: "torn", valid: false, problems: [expect.stringContaining("config.json")] },
  ]);
  expect(readdirSync(join(out, "python"))).toEqual(["good"]);
  expect(readdirSync(join(out, "python/good/repo"))).toEqual(["two.py"]);
  expect(readFileSync(join(out, "python/good/spec.md"), "utf8")).toBe("# Story\n\n# Give two\n");
  expect(await patchbench(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("already exists") });
});

it("keeps an exercise whose tests use a name that its text does not give, as the benchmark does", async () => {
  const source = folderWith(Object.fromEntries(python("terse", { "two.py": "# Write the code here.\n" })));
  const { scenarios } = await patchbenchJson(["scenarios", "import", "polyglot", source, "--out", folderWith()]);
  expect(scenarios).toMatchObject([{ name: "terse", valid: true }]);
});

it("says what it expected of a folder that is not the benchmark", async () => {
  const result = await patchbench(["scenarios", "import", "polyglot", folderWith(), "--out", folderWith()]);
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("has no LANGUAGE/exercises/practice") });
});

it("turns on JavaScript's xtest and xit, and leaves test.skip", async () => {
  const files = { "a.js": "", ".meta/proof.ci.js": "proof", "a.spec.js": "xtest(1); xit(2); test.skip(3); exit(4);" };
  expect(
    await draftOf("javascript", { ...config(["a.js"], ["a.spec.js"], [".meta/proof.ci.js"]), ...files }),
  ).toMatchObject({
    tests: { "a.spec.js": "test(1); it(2); test.skip(3); exit(4);" },
    reference: { "a.js": "proof" },
  });
});

it("keeps Cargo.toml from being edited, and fetches crates only where there are some", async () => {
  const files = {
    ...config(["src/lib.rs", "Cargo.toml"], ["tests/a.rs"], [".meta/example.rs"]),
    "src/lib.rs": "",
    "tests/a.rs": "",
    ".meta/example.rs": "",
    "Cargo.toml": "[dependencies]\n\n[lints]\na = 1\n",
  };
  expect(await draftOf("rust", files)).toMatchObject({ edit: ["src/lib.rs"], setup: undefined });
  const manifest = '[dependencies]\nrand = "0.8"\n';
  expect(await draftOf("rust", { ...files, ".meta/Cargo-example.toml": manifest })).toMatchObject({
    repo: { "Cargo.toml": manifest },
    setup: expect.stringContaining("cargo fetch"),
  });
});

it("hides Go's case tables, and turns on Java's tests", async () => {
  const go = { "a.go": "", "a_test.go": "", "cases_test.go": "", ".meta/example.go": "" };
  const { repo } = await draftOf("go", { ...config(["a.go"], ["a_test.go"], [".meta/example.go"]), ...go });
  expect(repo).toEqual({ "a.go": "" });
  const stub = "src/main/java/A.java";
  const test = "src/test/java/ATest.java";
  const example = ".meta/src/reference/java/A.java";
  const java = {
    [stub]: "",
    [test]: '  @Disabled("(later)")\n  @Test\n',
    [example]: "a",
    ".meta/src/reference/java/B.java": "b",
  };
  expect(await draftOf("java", { ...config([stub], [test], [example]), ...java })).toMatchObject({
    tests: { [test]: "  @Test\n" },
    reference: { [stub]: "a", "src/main/java/B.java": "b" },
  });
});
