import { expect, test } from "vitest";
import { causesOfLoss } from "../../src/analysis/loss.js";
import { stockModel } from "../../src/plan/plan.js";
import { scriptedReply } from "../../src/scripted/model.js";
import { textSource } from "../../src/trial/text-source.js";
import { block, CART, cartProject, LABEL, missing, QUANTITY, RIGHT_BLOCKS, SOLVED } from "../support/cart.js";
import { openTrialRunner } from "../support/trial-runner.js";

const { runner, jobFor, play } = await openTrialRunner();
const plain = cartProject();

async function careful(project: string, format: string) {
  const job = await jobFor(project, `aider:${format}`, { model: stockModel("scripted/careful") });
  const { scenario, blobs } = runner.tools(job.scenario.blob);
  return runner.score(
    await runner.record(
      job,
      textSource((request) => scriptedReply(job, scenario, blobs, request)),
    ),
  );
}

test.each(["udiff-simple", "patch", "editor-diff", "editor-diff-fenced", "editor-whole"])(
  "the scripted model writes %s, and it is read",
  async (format) => {
    const { firstExtractedPasses, rounds } = await careful(plain, format);
    expect([firstExtractedPasses, rounds.filter(({ blame }) => blame === "model")]).toEqual([true, []]);
    expect(rounds[0]?.blocks.flatMap(({ causes }) => causes)).toEqual([]);
  },
);

test.each([
  ["a byte-order mark", `\ufeff${CART}`, `\ufeff// Totals.\n${SOLVED}`, "unicode"],
  ["an underline", CART, `/*\nTotals\n======\n*/\n${SOLVED}`, "marker-in-content"],
])("a faultless block that is lost to %s is Aider's fault", async (_, start, solved, cause) => {
  const { rounds } = await careful(cartProject({ "repo/src/cart.js": start, "reference/src/cart.js": solved }), "diff");
  expect(rounds[0]).toMatchObject({ blame: "aider", causes: [cause] });
  expect(rounds.filter(({ blame }) => blame === "model")).toEqual([]);
});

test.each([
  ["a misquotation", block(missing(QUANTITY)), { blame: "model", causes: ["trailing-space"] }],
  ["a file that is only mentioned", `See src/tax.js\n\n${RIGHT_BLOCKS}`, { blame: "aider", causes: ["file-mention"] }],
  ["nothing lost", RIGHT_BLOCKS, { blame: undefined, causes: [] }],
])("the blame for %s", async (_, reply, expected) => {
  expect((await play(await jobFor(plain), [reply])).rounds[0]).toMatchObject(expected);
});

const LOOP = "  for (const item of items) {\n    sum += item.price;\n  }";
const COUNTED = LOOP.replace("item.price", "item.price * item.quantity");
const UNDERLINED = `${COUNTED}\n  /*\n  Totals\n  ======\n  */`;
const outdented = (text: string) => text.replace(/^ {2}/gm, "");

test.each([
  ["a spare first line", (replace: string) => block([`\n${LOOP}`, replace])],
  ["a missing margin", (replace: string) => block([outdented(LOOP), outdented(replace)])],
  ["a block that only quotes", (replace: string) => block([LABEL[0], LABEL[0]]) + block([LOOP, replace])],
])("Aider puts up with %s, so that is not blamed for a loss", async (_, replyWith) => {
  const roundOf = async (replace: string) => (await play(await jobFor(plain), [replyWith(replace)])).rounds[0];
  expect((await roundOf(COUNTED)).blame).toBeUndefined();
  const lost = await roundOf(UNDERLINED);
  expect([lost.blame, causesOfLoss(lost)]).toEqual(["aider", ["marker-in-content"]]);
});

test("a slip that Aider does not put up with is the model's, beside a fault of Aider's", async () => {
  const reply = block([LOOP.replace("{\n", "{\n\n"), UNDERLINED]);
  const [round] = (await play(await jobFor(plain), [reply])).rounds;
  expect([round.blame, causesOfLoss(round)]).toEqual(["model", ["marker-in-content", "blank-lines"]]);
});
