import { expect, test } from "vitest";
import { block, cartProject, LABEL, missing, QUANTITY, RIGHT_BLOCKS, WRONG_QUANTITY } from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { serve } from "../support/serve.js";

const HALF_LOST = block(missing(QUANTITY)) + block(LABEL);

/** The replies of five trials. */
const REPLIES = [
  [RIGHT_BLOCKS],
  // Gained.
  [HALF_LOST, "I give up."],
  // Only a retry is saved.
  [HALF_LOST, block(QUANTITY)],
  // Harmed: the lost edit was wrong, and the retry that it caused was right.
  [block(missing(WRONG_QUANTITY)) + block(LABEL), block(QUANTITY)],
  // Nothing to repair by.
  [block(["  const fee = lookUp(region);", "  const fee = 0;"]), RIGHT_BLOCKS],
].flat();

test("replay --repair counts the trials gained and harmed, and the requests and tokens saved, with no model", async () => {
  const server = await serve((_, { index }) => ({ text: REPLIES[index], tokens: { input: 5000, output: 10 } }));
  const cwd = cartProject();
  const run = ["run", "shop", "-m", "openai/m", "--arm", "aider:diff", "--samples", "5", "--jobs", "1", "--out", "run"];
  await patchbenchJson(run, { cwd, env: server.env });
  await server.close();

  const { groups, trials } = await patchbenchJson(["replay", "run", "--repair"], { cwd });
  expect(groups).toEqual([
    {
      model: "openai/m",
      arm: "aider:diff",
      trials: 5,
      repaired: 3,
      firstPasses: { before: 1, after: 3 },
      gained: 1,
      harmed: 1,
      requests: { recorded: 9, saved: 3 },
      tokens: { recorded: 45_090, saved: 15_030 },
    },
  ]);
  expect(trials).toMatchObject([
    { recordedVerdict: "format", verdict: "pass", gained: true },
    { recordedVerdict: "pass", verdict: "pass", gained: false, harmed: false },
    { recordedVerdict: "pass", verdict: "logic", harmed: true },
  ]);
  const { stdout } = await patchbench(["replay", "run", "--repair"], { cwd });
  expect(stdout).toMatch(/5 +3 +1 → 3 +1 +1 +3 of 9 +15,030 of 45,090/);
});
