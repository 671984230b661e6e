import { expect, test } from "vitest";
import { fateOf } from "../../src/render/trial/block-fate.js";
import { trialDetail } from "../../src/render/trial/detail.js";
import { syntheticRun } from "../analysis/synthetic.js";

test.each([
  ["pass", "The first reply was enough: the final files pass all 4 checks."],
  [
    { verdict: "format", blame: "aider", cause: "marker-in-content" },
    "The code was right, and was lost in round 1 by Aider's fault: in src/money.js, a line of content reads as a marker (marker-in-content).",
  ],
  [{ verdict: "format", blame: null }, "The code was right, and was lost in round 1: in src/money.js, characters"],
  [
    { verdict: "pass", first: "format" },
    "It passed on a retry, but its right code was first lost in round 1 by the model's",
  ],
  ["logic", 'the edits landed as meant, and it fails 1 of 4 checks, starting with "uses a plain space".'],
  [{ verdict: "logic", first: "both" }, "The code is wrong: the edits landed in the end"],
  ["both", "The code is wrong even as it was meant, and an edit was lost in round 1"],
  ["undetermined", "Whether the code was right cannot be told"],
  [{ verdict: "undetermined", cause: "not-in-file" }, "SEARCH quotes text that the file does not have (not-in-file)."],
  ["error", "The trial has no result: The server answered 500."],
])("a trial that ends in %j opens with %j", async (result, sentence) => {
  const { trials, blobs } = syntheticRun({ result: () => result });
  expect((await trialDetail(trials[0], blobs, "night")).summary).toContain(sentence);
});

test("where both were at fault, the model's slip comes first, and Aider's is not called the model's", async () => {
  const block = (cause, note, blame?) => ({
    kind: "search-replace",
    path: "a.py",
    match: "none",
    causes: [cause],
    evidence: [{ cause, note, blame }],
    steps: [],
    landed: false,
  });
  const blocks = [block("unicode", "The file has a BOM.", "aider"), block("reflowed", "SEARCH is spaced otherwise.")];
  const scoredRound = { blocks, causes: ["unicode", "reflowed"] };
  const { trials, blobs } = syntheticRun({ result: () => ({ verdict: "format", scoredRound }) });
  const { summary, rounds } = await trialDetail(trials[0], blobs, "night");
  expect(summary).toContain(
    "where the model was at fault: in a.py, SEARCH is spaced otherwise (reflowed); and so was Aider: in a.py, the file has a BOM",
  );
  expect(rounds[0].atFault).toEqual([1, 0]);
});

const ruined = { effect: "misapplied", damage: ["a.js now holds the reply's markers."] };

test.each([
  [{ landed: true, match: "exact", causes: ["wrong-format"] }, ruined, "Written wrongly"],
  [{ landed: true, match: "exact", path: "b.js" }, ruined, "Applied."],
  [{ landed: true, match: "none", causes: ["indentation"] }, {}, "Applied, although SEARCH is not exactly"],
  [{ landed: false, match: "exact" }, {}, "Not applied, through no fault of this block."],
  [{ landed: false, match: "exact" }, { dropReason: "file-mention" }, "Aider dropped the whole reply"],
  [{ landed: false, match: "exact", causes: ["filename"] }, {}, "Not applied, although its SEARCH text is right."],
])("the block %j in the round %j is said to be %j", (fields, roundFields, sentence) => {
  const block = { path: "a.js", causes: [], ...fields };
  const round = { effect: "rejected", damage: [], blocks: [block], ...roundFields };
  expect(fateOf(block, round, block.causes.length > 0).sentence).toContain(sentence);
});
