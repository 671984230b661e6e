import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../src/base/package.js";
import { commit } from "../author/user-repository.js";
import { patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const repo = folderWith();
const versionOf = (name: string) =>
  JSON.parse(readFileSync(packagePath("node_modules", name, "package.json"), "utf8")).version;
const manifest = (fields: object) => JSON.stringify({ private: true, type: "module", ...fields });
const tests = (...cases: Array<[number, number]>) => `import { expect, it } from "vitest";
import { total } from "@shop/money";
${cases.map(([given, due]) => `it("charges ${due} for ${given}", () => expect(total(${given})).toBe(${due}));`).join("\n")}\n`;

beforeAll(async () => {
  await commit(repo, "Start", {
    "package.json": manifest({ devDependencies: { vitest: versionOf("vitest"), vite: versionOf("vite") } }),
    "pnpm-workspace.yaml": "packages: [packages/*]\n",
    "packages/money/package.json": manifest({ name: "@shop/money", exports: "./index.ts" }),
    "packages/money/index.ts": "export const total = (cents: number): number => cents;\n",
    "packages/cart/package.json": manifest({
      name: "@shop/cart",
      scripts: { test: "eslint . && vitest run" },
      dependencies: { "@shop/money": "workspace:*" },
    }),
    "packages/cart/cart.test.ts": tests([1, 1]),
  });
  await commit(repo, "Add a fee of 5 cents", {
    "packages/money/index.ts": "export const total = (cents: number): number => cents + 5;\n",
    "packages/cart/cart.test.ts": tests([1, 6], [10, 15]),
  });
});

async function fromHistory(folder: string) {
  const cwd = folderWith();
  const args = ["scenarios", "new", "--from-history", "1", "--repo", folder, "--sandbox", "required"];
  const { scenarios } = await patchbenchJson(args, { cwd });
  const read = (name: string) => readFileSync(join(cwd, scenarios[0].path, name), "utf8");
  return { settings: parse(read("scenario.yaml")), spec: read("spec.md") };
}

it("makes a scenario from a pnpm workspace with Vitest, without its linter", async () => {
  const { settings, spec } = await fromHistory(repo);
  expect(settings).toMatchObject({
    edit: ["packages/money/index.ts"],
    test: { cwd: "packages/cart", command: "vitest run cart.test.ts" },
  });
  expect(spec).toContain("charges 15 for 10");
});

it("makes one from a Python package whose build asks git for its version", async () => {
  const project = folderWith();
  await commit(project, "Start", {
    "pyproject.toml": `[build-system]\nrequires = ["hatchling", "hatch-vcs"]\nbuild-backend = "hatchling.build"
[project]\nname = "shop"\ndynamic = ["version"]\n[tool.hatch]\nversion.source = "vcs"\n`,
    "src/shop/__init__.py": "",
  });
  await commit(project, "Add a fee", {
    "src/shop/__init__.py": "def fee(cents):\n    return cents + 5\n",
    "tests/test_fee.py": "import shop\n\ndef test_fee():\n    assert shop.fee(1) == 6\n",
  });
  expect((await fromHistory(project)).spec).toContain("def fee(cents):");
});

it("makes one from a Go commit that is older than go.mod, and names only the test that it adds", async () => {
  const project = folderWith();
  const oldTests = 'package shop\n\nimport "testing"\n\nfunc TestOld(t *testing.T) {}\n';
  await commit(project, "Start", { "shop.go": "package shop\n", "shop_test.go": oldTests });
  await commit(project, "Add a fee", {
    "shop.go": "package shop\n\nfunc Fee() int { return 5 }\n",
    "shop_test.go": `${oldTests}\nfunc TestFee(t *testing.T) {\n\tif Fee() != 5 {\n\t\tt.Fail()\n\t}\n}\n`,
  });
  await commit(project, "Add go.mod", { "go.mod": "module shop\n\ngo 1.16\n" });
  expect((await fromHistory(project)).spec).toMatch(/func Fee\(\) int\n\n# Tests that must pass\n\n- TestFee\n$/);
});

it("makes one from a Rust commit whose tests stand in the source file", async () => {
  const project = folderWith();
  await commit(project, "Start", {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn fee() -> u32 {\n    0\n}\n",
  });
  await commit(project, "Charge 5 cents", {
    "src/lib.rs": "pub fn fee() -> u32 {\n    5\n}\n\n#[test]\nfn charges() {\n    assert_eq!(fee(), 5);\n}\n",
  });
  expect((await fromHistory(project)).spec).toMatch(/^# Charge 5 cents\n\n# Tests that must pass\n\n- .*charges\n$/);
});
