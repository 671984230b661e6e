import { expect, it } from "vitest";
import { narrowCommand } from "../../../src/exec/runners/command.js";
import { memoryBlobs } from "../../../src/schema/blobs.js";
import { withText } from "../../../src/schema/tree.js";

const blobs = memoryBlobs();
const scripts = {
  test: "npm run lint && npm run unit",
  lint: "eslint .",
  preunit: "node build.js",
  unit: "c8 --check-coverage mocha --require test/setup.js 'test/**/*.test.js'",
  loop: "npm run loop",
};
const paths = ["test/setup.js", "test/a.test.js", "tests/test_a.py", "pkg/a_test.go", "tests/a.rs", "jest.config.js"];
const texts = {
  ...Object.fromEntries(paths.map((path) => [path, ""])),
  "package.json": `\ufeff${JSON.stringify({ scripts })}`,
};
const project = { files: withText({}, texts, blobs), blobs };

it.each([
  ["npm test", "test/a.test.js", "node build.js && mocha --require test/setup.js test/a.test.js"],
  ["python -m pytest --cov=x --cov-report xml tests/", "tests/test_a.py", "python -m pytest tests/test_a.py"],
  ["python -m unittest discover", "tests/test_a.py", "python -m unittest tests/test_a.py"],
  ["vitest run --coverage", "test/a b.test.js", "vitest run 'test/a b.test.js'"],
  ["jest -c jest.config.js", "test/a.test.js", "jest -c jest.config.js --runTestsByPath test/a.test.js"],
  ["go test -vet=off ./...", "pkg/a_test.go", "go test -vet=off ./pkg"],
  ["go test ./...", "a_test.go", "go test ."],
  ["cargo test -- --include-ignored", "tests/a.rs", "cargo test --test a -- --include-ignored"],
  ["python -m unittest discover -s tests", "tests/test_a.py", undefined],
  ["cd tests && pytest", "tests/test_a.py", undefined],
  ["pytest | tee log", "tests/test_a.py", undefined],
  ["pytest", "tests/data.json", undefined],
])("narrows `%s` to %s", (command, path, narrowed) => {
  expect(narrowCommand(command, [path], project)).toBe(narrowed);
});
