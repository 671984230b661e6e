import { expect, it } from "vitest";
import { findCommands } from "../../src/author/commands/find-commands.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { withText } from "../../src/schema/tree.js";

const blobs = memoryBlobs();
const json = JSON.stringify;
const find = (testFile: string, files: Record<string, string>) =>
  findCommands(withText({}, { [testFile]: "", ...files }, blobs), { near: [testFile], testFiles: [testFile] }, blobs);
const JEST = { scripts: { test: "eslint . && jest --coverage" }, devDependencies: { jest: "29" } };

it.each([
  ["npm install --no-audit", { "package.json": `\ufeff${json(JEST)}` }],
  ["pnpm@8 && pnpm install", { "pnpm-lock.yaml": "lockfileVersion: '6.0'\r\n" }],
  ["pnpm@9.1.0 && pnpm install", { "package.json": json({ ...JEST, packageManager: "pnpm@9.1.0+sha256.0" }) }],
  ["yarn@1 && yarn install", { "yarn.lock": "" }],
  ["@yarnpkg/cli-dist@4", { "yarn.lock": "__metadata:\n" }],
])("installs with %s, and runs one test file without the linter", (setup, files) => {
  expect(find("a.test.js", { "package.json": json(JEST), ...files })).toMatchObject({
    setup: expect.stringContaining(setup),
    test: expect.stringMatching(/^jest .*a.test.js$/),
  });
});

it.each([
  ["pip install -e '.[tests]' pytest", "[build-system]\n[project.optional-dependencies]\ntests = []\ndev = []", {}],
  [
    "pip install 'six>=1' freezegun pytest",
    '[project]\ndependencies = ["six>=1"]\n[dependency-groups]\ndev = ["freezegun"]',
    {},
  ],
  ["pip install -r requirements-dev.txt pytest", "", { "requirements-dev.txt": "", "requirements-docs.txt": "" }],
  ["pip install -e '.[test]' pytest", "", { "setup.py": 'setup(extras_require={"test": ["mock"]})' }],
  ["uv sync --group test", "[build-system]\n[dependency-groups]\ntest = []", { "uv.lock": "" }],
  ["poetry install", "[build-system]\n[tool.poetry]", {}],
])("installs with %s", (setup, pyproject, files) => {
  expect(find("tests/test_a.py", { "pyproject.toml": pyproject, ...files })).toMatchObject({
    setup: expect.stringContaining(setup),
    test: "python -m pytest tests/test_a.py",
  });
});

it("installs a workspace from its root, and builds the packages that one imports", () => {
  const files = {
    "package.json": json({ workspaces: ["packages/*"] }),
    "packages/core/package.json": json({ name: "core", main: "dist/index.js", scripts: { build: "tsc" } }),
    "packages/app/package.json": json({ ...JEST, dependencies: { core: "*" } }),
  };
  expect(find("packages/app/src/a.test.js", files)).toMatchObject({
    cwd: "packages/app",
    setup: expect.stringMatching(/^cd \.\.\/\.\. && npm install/),
    test: expect.stringMatching(/^npm run --prefix ..\/core build && jest .*src\/a.test.js$/),
  });
});

it("takes the language from the tests, where a project has several", () => {
  const files = { "package.json": json(JEST), "go.mod": "", "Cargo.toml": "" };
  expect(find("pkg/a_test.go", files)?.test).toBe("go test -vet=off ./pkg");
  expect(find("tests/a.rs", files)?.test).toContain("--test a");
  expect(find("spec/a_spec.rb", files)).toBeUndefined();
});

it("installs nothing for tests that need nothing", () => {
  expect(find("a.test.js", { "a.test.js": 'import "node:test";' })).toEqual({ test: "node --test a.test.js" });
  expect(find("test_a.py", {})).toEqual({ test: "python3 -m unittest test_a.py" });
});
