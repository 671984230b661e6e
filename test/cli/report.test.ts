import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { syntheticRun } from "../analysis/synthetic.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const cwd = folderWith();
syntheticRun({
  folder: join(cwd, "results/night"),
  scenarios: 4,
  arms: ["aider:diff", "raw"],
  result: ({ scenario, arm }) => (arm === "raw" ? "pass" : (["pass", "format", "format", "logic"] as const)[scenario]),
});

test("the latest run's first screen has its decision, and counts passes, right code lost and wrong code", async () => {
  const { stdout, stderr, exitCode } = await patchbench(["report"], { cwd, env: { FORCE_COLOR: "1" } });
  expect([exitCode, stderr]).toEqual([0, ""]);
  expect(stdout.split("\n").slice(0, 24).join("\n")).toMatch(
    /openai\/m: .*patchbench run --from.*aider:diff +4 +1 +2 +1 +25%.*raw: the baseline/s,
  );
  expect(stdout).not.toContain("\u001b");
});

test("the JSON has the documented fields, and filters narrow it", async () => {
  const report = await patchbenchJson(["report", "night", "--arm", "aider:diff"], { cwd });
  const rate = (value: number) => ({ value, low: expect.any(Number), high: expect.any(Number) });
  expect(report).toMatchObject({
    formatVersion: 1,
    notes: [{ kind: "filtered" }],
    groups: [
      {
        model: "openai/m",
        arm: "aider:diff",
        prompt: "spec",
        verdicts: { pass: 1, format: 2 },
        passRate: rate(0.25),
        firstRate: rate(0.25),
        extractedRate: rate(0.75),
      },
    ],
  });
  expect(report.trials[1]).toMatchObject({
    scenario: "demo/s1",
    sample: 1,
    verdict: "format",
    firstVerdict: "format",
    checks: { passed: 3, total: 4 },
    rounds: [{ effect: "rejected", blocks: [{ path: "src/money.js", match: "none", causes: ["unicode"] }] }],
  });
});

test.each([
  [["-o", "out/a.html"], /^<!doctype html>/],
  [["-o", "out/a.xml"], /^<\?xml/],
  [["-o", "out/a.csv"], /^id,scenario/],
  [["-o", "out/a.json", "--format", "md"], /^# Run night/],
  [["-o", "out/a", "--format", "aider"], /pass_rate_1: 25/],
])("%j writes that format to the file", async (args, start) => {
  expect(await patchbench(["report", ...args], { cwd })).toMatchObject({ exitCode: 0, stdout: "" });
  expect(readFileSync(join(cwd, args[1]), "utf8")).toMatch(start);
});

test.each([
  [["--fail-under", "25%", "--max-format", "0.5"], 0, /^$/],
  [["--fail-under", "0.5"], 1, /aider:diff, spec: 25% passed/],
  [["--max-format", "0"], 1, /50% were right code lost/],
  [["--fail-under", "0", "--verdict", "truncated"], 1, /no trials/],
  [["--fail-under", "80"], 2, /such as 80%/],
  [["--arm", "aider:dif"], 2, /Did you mean aider:diff/],
])("%j exits %i", async (args, exitCode, message) => {
  expect(await patchbench(["report", ...args], { cwd })).toMatchObject({
    exitCode,
    stderr: expect.stringMatching(message),
  });
});
