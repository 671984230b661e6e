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
  const dropped = syntheticRun({ result: () => "format" }).trials[0].scoring.rounds.map((round) => ({
    ...round,
    dropReason: "file-mention" as const,
  }));
  syntheticRun({
    folder: run,
    scenarios: 2,
    result: ({ scenario }) => ({ verdict: "format", scoring: scenario === 1 ? { rounds: dropped } : {} }),
  });
  expect((await patchbenchJson(["trials", run, "--cause", "file-mention"])).trials).toMatchObject([
    { scenario: "demo/s1" },
  ]);
});
