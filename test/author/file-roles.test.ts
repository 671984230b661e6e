import { expect, it } from "vitest";
import { isOwnCode, isProse, isTestFile } from "../../src/author/file-roles.js";

const roleOf = (path: string) => {
  if (isTestFile(path)) return "test";
  if (isProse(path)) return "prose";
  return isOwnCode(path) ? "code" : "aside";
};

it.each([
  ["test", "test_a.py a_test.go src/a.spec.ts a.test-d.ts Tests/a.cs a/__snapshots__/b.snap CartTest.java test.js"],
  ["prose", "README docs/conf.py a/CHANGELOG.md .github/workflows/ci.yml"],
  ["aside", ".travis.yml .ci/run.py vendor/a/b.go vite.config.ts setup.py a.d.ts"],
  ["code", "contest.py src/latest.js testing.py bin/test src/build.rs attest/a.go"],
])("knows %s files by their paths", (role, paths) => {
  expect(paths.split(" ").filter((path) => roleOf(path) !== role)).toEqual([]);
});
