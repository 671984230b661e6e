import { expect, test } from "vitest";
import { syntheticRun } from "../analysis/synthetic.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const folder = folderWith();
syntheticRun({ folder, scenarios: 3, result: ({ scenario }) => (["pass", "format", "logic"] as const)[scenario] });

test("each trial has one line, with its whole id", async () => {
  const lines = (await patchbench(["trials", folder])).stdout.trimEnd().split("\n");
  expect(lines).toHaveLength(4);
  expect(lines[2].split(/ +/)).toEqual([
    "demo/s1/openai/m/aider:diff/spec/1",
    "format",
    "format",
    "3/4",
    "1",
    "model",
    "unicode",
  ]);
});

test("filters narrow the list, and a list of nothing says so", async () => {
  expect((await patchbenchJson(["trials", folder, "--cause", "unicode"])).trials).toMatchObject([
    { scenario: "demo/s1" },
  ]);
  expect(await patchbench(["trials", folder, "--verdict", "both"])).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: "None of the run's 3 trials matches.\n",
  });
});

test("--cause finds a dropped reply by its reason", async () => {
  const run = folderWith();
  const dropped = { dropReason: "file-mention", causes: ["file-mention"] } as const;
  syntheticRun({
    folder: run,
    scenarios: 2,
    result: ({ scenario }) => ({ verdict: "format", scoredRound: scenario === 1 ? dropped : {} }),
  });
  expect((await patchbenchJson(["trials", run, "--cause", "file-mention"])).trials).toMatchObject([
    { scenario: "demo/s1" },
  ]);
});

test("--blame finds the trials that were Aider's fault, and says so where a run does not tell", async () => {
  const blamed = folderWith();
  const blames = ["aider", "model", null] as const;
  syntheticRun({
    folder: blamed,
    scenarios: 3,
    result: ({ scenario }) => ({ verdict: "format", blame: blames[scenario] }),
  });
  const { stdout, stderr } = await patchbench(["trials", blamed, "--blame", "aider", "--format", "json"]);
  expect(JSON.parse(stdout).trials).toMatchObject([{ scenario: "demo/s0", rounds: [{ blame: "aider" }] }]);
  expect(stderr).toContain("did not say whose fault a loss was");
});
