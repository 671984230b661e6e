import { join } from "node:path";
import { expect, test } from "vitest";
import { syntheticRun } from "../analysis/synthetic.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const cwd = folderWith();
syntheticRun({ folder: join(cwd, "results/good"), scenarios: 7, result: () => "pass" });
syntheticRun({ folder: join(cwd, "results/bad"), scenarios: 7, result: () => "logic" });
syntheticRun({ folder: join(cwd, "results/down"), scenarios: 7, result: () => "error" });
syntheticRun({ folder: join(cwd, "results/small"), scenarios: 2, arms: ["aider:diff", "raw"], result: () => "logic" });

test("the JSON has the documented fields", async () => {
  expect(
    (await patchbenchJson(["compare", "good", "bad", "--baseline", "results/bad/"], { cwd })).contrasts,
  ).toMatchObject([
    {
      a: "good",
      b: "bad",
      metric: "pass",
      difference: 1,
      low: expect.any(Number),
      high: 1,
      p: 2 ** -6,
      pAdjusted: 2 ** -6,
      wins: 7,
      ties: 0,
      losses: 0,
    },
  ]);
});

test("the text names the metric, and calls too little data inconclusive", async () => {
  const { stdout } = await patchbench(["compare", "small"], { cwd });
  expect(stdout).toMatch(/aider:diff against raw, by metric first.*inconclusive.*At least 6 scenarios/s);
});

test.each([
  [["good", "bad"], 1, /bad is conclusively lower than good/],
  [["bad", "good"], 0, /^$/],
  [["good", "down"], 1, /no scenario with a result/],
  [["good", "small"], 2, /runs differ in scenarios.*cannot fail on so few scenarios/s],
  [["good"], 2, /nothing to compare/],
])("--fail-on-regression on %j exits %i", async (runs, exitCode, message) => {
  expect(await patchbench(["compare", ...runs, "--fail-on-regression"], { cwd })).toMatchObject({
    exitCode,
    stderr: expect.stringMatching(message),
  });
});
