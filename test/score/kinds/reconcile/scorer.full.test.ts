import { expect, test } from "vitest";
import { treeText } from "../../../../src/schema/tree.js";
import { reconcileScorer } from "../../../../src/score/kinds/reconcile/scorer.js";
import { contractScenario } from "../contract/suite.js";

const { tools, solved, answer } = await contractScenario("bank-existing");
const START = treeText(tools.scenario.files, tools.blobs)["src/system.ts"];
const judge = (code: string) => reconcileScorer.evaluate(answer({ "src/system.ts": code }), tools);

test("the reference mends every fault and breaks nothing", async () => {
  expect((await reconcileScorer.evaluate(solved, tools)).scores).toEqual({
    "faults mended": 1,
    "working behaviour broken": 0,
  });
});

test("a reply that only adds a comment scores none", async () => {
  expect((await judge(`// All faults are mended.\n${START}`)).scores).toEqual({
    "faults mended": 0,
    "working behaviour broken": 0,
  });
});

test("a mended fault and a broken rule are each counted, and named", async () => {
  const code = START.replace("amount !== 0", "amount > 0").replace("account.balance === 0", "true");
  const { scores, lists } = await judge(code);
  expect(scores).toEqual({ "faults mended": 1 / 5, "working behaviour broken": 1 / 12 });
  expect(lists["faults left"]).not.toContain("negative-amounts");
  expect(lists["checks broken"]).toEqual(["[stated] only an empty account closes, and it is then out of use"]);
});

test("code that does not load mends nothing, and breaks everything", async () => {
  expect((await judge("export {")).scores).toEqual({ "faults mended": 0, "working behaviour broken": 1 });
});

test("validation names a fault that the starting code lacks, and a failure that no fault explains", async () => {
  const problems = await reconcileScorer.validate({
    ...tools,
    scenario: { ...tools.scenario, bugs: { harmless: {} } },
  });
  expect(problems).toContain("the starting code does not show the fault bugs/harmless.");
  expect(problems).toContainEqual(expect.stringMatching(/^the starting code fails ".*negative amount.*no fault/));
});
