import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../src/base/package.js";
import { commit } from "../author/user-repository.js";
import { patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const repo = folderWith();
const env = { PATH: [packagePath("node_modules/.bin"), process.env.PATH].join(delimiter) };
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
    "packages/cart/package.json": manifest({ name: "@shop/cart", dependencies: { "@shop/money": "workspace:*" } }),
    "packages/cart/cart.test.ts": tests([1, 1]),
  });
  await commit(repo, "Add a fee of 5 cents", {
    "packages/money/index.ts": "export const total = (cents: number): number => cents + 5;\n",
    "packages/cart/cart.test.ts": tests([1, 6], [10, 15]),
  });
});

// Each way of making a scenario takes one of the two ways of running, since an installation is slow.
it.each([
  ["--from-commit", "HEAD", "required", "--reporter=tap", "tap"],
  ["--mutate", "1", "off", "--reporter=junit --outputFile=out.xml", "out.xml"],
])("%s %s works on a pnpm workspace with Vitest, with --sandbox %s", async (flag, value, sandbox, reporter, report) => {
  const commands = ["--setup", "pnpm install", "--test", `pnpm exec vitest run ${reporter}`, "--cwd", "packages/cart"];
  const args = ["scenarios", "new", flag, value, "--repo", repo, "--sandbox", sandbox, ...commands];
  const cwd = folderWith();
  const { scenarios } = await patchbenchJson(args, { cwd, env });
  expect(scenarios).toMatchObject([{ valid: true }]);
  const settings = parse(readFileSync(join(cwd, scenarios[0].path, "scenario.yaml"), "utf8"));
  expect(settings).toMatchObject({ edit: ["packages/money/index.ts"], test: { report } });
});
