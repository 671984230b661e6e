import { expect, it } from "vitest";
import { isOwnCode, isProse, isTestFile } from "../../src/author/file-roles.js";
import { splitChange } from "../../src/author/split-change.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { withText } from "../../src/schema/tree.js";

const roleOf = (path: string) => {
  if (isTestFile(path)) return "test";
  if (isProse(path)) return "prose";
  return isOwnCode(path) ? "code" : "aside";
};

it.each([
  ["test", "test_a.py a_test.go src/a.spec.ts a.test-d.ts Tests/a.cs a/__snapshots__/b.snap CartTest.java test.js"],
  ["test", "spec/support/helper.js spec/a_spec.rb src/spec/a.spec.js spec/test_a.py"],
  ["code", "spec/parser.py api_spec.py pkg/spec/a.go src/path_spec.rs src/spec/parser.ts"],
  ["prose", "README docs/conf.py a/CHANGELOG.md .github/workflows/ci.yml"],
  ["aside", ".travis.yml .ci/run.py vendor/a/b.go vite.config.ts setup.py a.d.ts"],
  ["code", "contest.py src/latest.js testing.py bin/test src/build.rs attest/a.go"],
])("knows %s files by their paths", (role, paths) => {
  expect(paths.split(" ").filter((path) => roleOf(path) !== role)).toEqual([]);
});

it("never hands over with the tests a source file that is only named like one", () => {
  const blobs = memoryBlobs();
  const before = withText({}, { "main.py": "from .test_runner import run", "test_runner.py": "" }, blobs);
  const change = {
    "test_runner.py": "def run(): pass",
    "test_main.py": "def test_run(): pass",
    "test_data.py": "A = 1",
  };
  const { tests, reference } = splitChange(before, withText(before, change, blobs), blobs, () => {});
  expect([Object.keys(tests).sort(), Object.keys(reference)]).toEqual([
    ["test_data.py", "test_main.py"],
    ["test_runner.py"],
  ]);
});
