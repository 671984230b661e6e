import { expect, test } from "vitest";
import { lossOf } from "../../src/analysis/loss.js";
import { remedyFor } from "../../src/analysis/remedies.js";
import { buildReport } from "../../src/analysis/report.js";
import { textReport } from "../../src/render/terminal/text.js";
import { syntheticRun } from "./synthetic.js";

const reportOn = (...results) =>
  buildReport(syntheticRun({ scenarios: results.length, result: ({ scenario }) => results[scenario] }), {}, "night");

test("right code lost is split by whose fault it was, before retries and after", () => {
  const report = reportOn(
    { verdict: "format", blame: "aider" },
    { verdict: "format", blame: "model" },
    { verdict: "pass", first: "format", blame: "aider" },
    { verdict: "format", blame: null },
    { verdict: "both", blame: "aider" },
  );
  expect(report.groups[0].losses).toMatchObject({
    beforeRetries: { trials: 4, aider: 2, model: 1, unknown: 1 },
    afterRetries: { trials: 3, aider: 1, model: 1, unknown: 1 },
    wonBack: 1,
  });
  expect(textReport(report, { width: 120 })).toMatch(/4 \(Aider 2, model 1, not recorded 1\) +1 +3 \(Aider 1, model 1/);
});

test("causes count trials, and those that cost right code come first", () => {
  const wonBack = { verdict: "pass", first: "format", cause: "unicode" };
  const wrong = { verdict: "both", cause: "elision" };
  const report = reportOn(wrong, wrong, wrong, wonBack, wonBack, { verdict: "format", cause: "marker-in-content" });
  expect(report.groups[0].losses.causes).toEqual([
    { name: "marker-in-content", trials: 1, afterRetries: 1, wonBack: 0 },
    { name: "unicode", trials: 2, afterRetries: 0, wonBack: 2 },
    { name: "elision", trials: 3, afterRetries: 0, wonBack: 0 },
  ]);
  expect(report.remedies).toMatchObject([
    { causes: ["marker-in-content", "unicode"], command: "patchbench replay night --repair" },
    { causes: ["elision"], command: "patchbench run --from night -m openai/m --arm aider:diff --read CONVENTIONS.md" },
  ]);
});

const block = (landed: boolean, ...causes: string[]) => ({ landed, causes });
const round = (blame, blocks, more = {}) => ({
  effect: "partial",
  blame,
  blocks,
  causes: blocks.flatMap(({ causes }) => causes),
  ...more,
});
const lost = { verdict: "format", firstVerdict: "format", firstRounds: 1 };

test("a loss is that of the right code: not of a block that landed, nor of the retries that followed", () => {
  const rounds = [
    round("aider", [block(true, "indentation"), block(false, "unicode")]),
    round("model", [block(false, "stale")]),
  ];
  expect(lossOf({ ...lost, rounds })).toEqual({ rounds: [1], causes: ["unicode"], blame: "aider", rightCode: true });
  const inRetry = { ...lost, firstVerdict: "both", rescue: { round: 2 }, rounds };
  expect(lossOf(inRetry)).toMatchObject({ rounds: [2], causes: ["stale"], blame: "model" });
});

test("a dropped reply's cause is the reason for the drop", () => {
  const dropped = { dropReason: "file-mention", causes: ["indentation", "file-mention"] };
  const rounds = [round("aider", [block(false, "indentation")], dropped)];
  expect(lossOf({ ...lost, rounds })?.causes).toEqual(["file-mention"]);
});

test("a remedy names the other format, needs no run, and quotes what a shell would read", () => {
  expect(remedyFor("not-in-file", { model: "my model", format: "diff" }).command).toBe(
    "patchbench run -m 'my model' --arm aider:diff,aider:whole",
  );
  expect(remedyFor("wrong-format", { format: "whole" }).command).toContain("-m MODEL --arm aider:whole,aider:diff");
  expect(remedyFor("unicode").command).toContain("--arm aider:diff,aider:diff+repair");
});

test("right code that fails though every edit landed is Aider's fault only where Aider changed the files", () => {
  const landed = (match, drift) => ({ effect: "lenient", causes: [], blocks: [{ match, causes: [] }], drift });
  expect(lossOf({ ...lost, rounds: [landed("exact", ["line-endings"])] })).toMatchObject({ blame: "aider" });
  expect(lossOf({ ...lost, rounds: [landed("ambiguous", [])] })).toMatchObject({
    causes: ["ambiguous"],
    blame: "model",
  });
});
