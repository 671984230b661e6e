import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { blobText } from "../../../../src/schema/blobs.js";
import { openRun } from "../../../../src/store/open.js";
import { patchbench } from "../../../support/cli.js";
import { folderWith } from "../../../support/folders.js";
import { startModelServer } from "../../../support/model-server.js";

async function run(args: string[], env = {}) {
  const out = join(folderWith(), "run");
  const { exitCode, stderr } = await patchbench(["run", ...args, "--out", out], { env });
  expect(exitCode, stderr).toBe(0);
  const { trials, blobs } = openRun(out);
  return trials.map(({ recording: { rounds }, scoring }) => ({
    scoring,
    steps: rounds.map((round) => round.step),
    requests: rounds.map((round) => blobText(blobs, round.exchanges[0].request)),
  }));
}

test("contract-from-code takes its three steps with real VDMJ, and sees the owner's answers from the second", async () => {
  const trials = await run([
    "contracts",
    "--prompt",
    "contract-from-code",
    "-m",
    "scripted/careful",
    "--arm",
    "aider:diff",
  ]);
  expect(trials).not.toEqual([]);
  for (const { scoring, steps, requests } of trials) {
    // A contract that VDMJ rejected would have repeated its step.
    expect(steps).toEqual([1, 2, 3]);
    expect(requests[1]).toContain("VDMJ accepts provisional.vdmsl");
    expect(requests.map((request) => request.includes("Throw `Refusal`, and leave"))).toEqual([false, true, true]);
    expect([scoring.verdict, scoring.outcome.scores]).toEqual([
      "pass",
      { "faults mended": 1, "working behaviour broken": 0 },
    ]);
  }
});

test("a model that mends nothing scores none, under each prompt", async () => {
  const server = await startModelServer(() => "The code already does all that the owner wants.");
  onTestFinished(() => server.close());
  const trials = await run(["contracts/library-existing", "-m", "openai/idle", "--arm", "raw"], server.env);
  expect(trials.map(({ scoring }) => [scoring.verdict, scoring.outcome.scores["faults mended"]])).toEqual(
    Array(3).fill(["no-edit", 0]),
  );
});
