import { describe, expect, test } from "vitest";
import { compareRuns } from "../../src/analysis/compare.js";
import { regressions } from "../../src/analysis/gates.js";
import { comparisonOutline } from "../../src/render/comparison-outline.js";
import { renderParts } from "../../src/render/terminal/terminal.js";
import { syntheticRun } from "./synthetic.js";

const said = (comparison) => renderParts(comparisonOutline(comparison), {}).replace(/\s+/g, " ");

test("a contrast has the reference difference, interval and p", () => {
  const gains = [1, 2, 0, 3, 1, -1, 2, 0, 1, 3];
  const passes = (arm, scenario) => Math.max(0, gains[scenario] * (arm === "aider:whole" ? 1 : -1));
  const run = syntheticRun({
    scenarios: 10,
    samples: 3,
    arms: ["aider:diff", "aider:whole"],
    result: ({ arm, scenario, sample }) => (sample <= passes(arm, scenario) ? "pass" : "logic"),
  });
  expect(compareRuns([run]).contrasts).toMatchObject([
    {
      a: "aider:whole",
      b: "aider:diff",
      metric: "pass",
      result: "higher",
      wins: 7,
      ties: 2,
      losses: 1,
      difference: expect.closeTo(0.4, 9),
      low: expect.closeTo(-0.00232165220590258, 9),
      high: expect.closeTo(0.7295943794786299, 9),
      p: 0.0390625,
      pAdjusted: 0.0390625,
    },
  ]);
});

describe("with two models and three arms", () => {
  const run = syntheticRun({
    scenarios: 8,
    models: ["openai/a", "openai/b"],
    arms: ["aider:diff", "aider:whole", "raw"],
    result: ({ arm, model }) =>
      arm === "aider:diff" && model === "openai/a" ? { verdict: "pass", first: "format" } : "pass",
  });
  const summary = (options) =>
    compareRuns([run], options).contrasts.map(
      ({ within, a, b, metric, difference }) => `${Object.values(within)}: ${a} ${b} ${metric} ${difference}`,
    );

  test("models are kept apart, and against raw the first reply is compared", () => {
    expect(summary({ model: ["openai/a"] })).toEqual([
      "openai/a,spec: aider:diff raw first -1",
      "openai/a,spec: aider:whole raw first 0",
      "openai/a,spec: aider:whole aider:diff pass 0",
    ]);
  });

  test("Holm's correction is over all the contrasts shown", () => {
    expect(compareRuns([run]).contrasts[0]).toMatchObject({ p: 2 ** -7, pAdjusted: 6 * 2 ** -7 });
  });

  test("by model, raw and Aider results are never pooled", () => {
    expect(summary({ by: "model", metric: "first", pool: ["prompt"] })).toEqual([
      "aider:diff: openai/b openai/a first 1",
      "aider:whole: openai/b openai/a first 0",
      "raw: openai/b openai/a first 0",
    ]);
  });

  test("pooled models still count each scenario once", () => {
    const { contrasts } = compareRuns([run], { pool: ["model"], baseline: "raw" });
    expect(contrasts).toMatchObject([
      { a: "aider:diff", difference: -0.5, scenarios: 8, p: 2 ** -7 },
      { a: "aider:whole", p: 1 },
    ]);
  });

  test.each([
    [{ metric: "checks:egde" }, /Did you mean checks:edge/],
    [{ baseline: "aider:dif" }, /Did you mean aider:diff/],
    [{ by: "prompt" }, /the only one is spec. Try --by arm/],
    [{ by: "model", pool: ["model"] }, /would merge/],
  ])("%j is refused with the fix", (options, message) => {
    expect(() => compareRuns([run], options)).toThrow(message);
  });
});

describe("between prompts", () => {
  const run = syntheticRun({
    scenarios: 3,
    samples: 3,
    prompts: ["short", "long"],
    result: ({ prompt, sample }) => ({
      verdict: prompt === "long" ? "pass" : "logic",
      scores: { cases: sample + (prompt === "long" ? 10 : 0), "rules (described)": 1 },
    }),
  });

  test("checks with a tag, and scores, can be compared", () => {
    const differences = ["checks:edge", "checks:happy", "checks", "score:cases"].map(
      (metric) => compareRuns([run], { metric }).contrasts[0].difference,
    );
    expect(differences).toEqual([0.5, 0, 0.25, 10]);
  });

  test("a score that only describes cannot", () => {
    for (const metric of ["score:rules", "score:rules (described)"])
      expect(() => compareRuns([run], { metric })).toThrow(/never compared/);
  });

  test("too few scenarios are inconclusive, with what would be needed and an interval for each", () => {
    const text = said(compareRuns([run]));
    expect(text).toMatch(/0\.250 inconclusive demo\/s0 \+100 \[\+21, \+100\]/);
    expect(text).toContain("At least 6 scenarios must differ for a conclusion, and 3 of 3 did.");
    expect(text).not.toMatch(/no difference/i);
  });
});

test("undetermined trials cannot make a difference in extracted code conclusive", () => {
  const run = syntheticRun({
    scenarios: 10,
    arms: ["aider:diff", "raw"],
    result: ({ arm }) => (arm === "raw" ? "pass" : "undetermined"),
  });
  const [contrast] = compareRuns([run], { metric: "extracted" }).contrasts;
  expect(contrast).toMatchObject({ undetermined: 10, p: 1, result: "inconclusive" });
  expect(contrast.high).toBeGreaterThan(0);
});

describe("between runs", () => {
  const old = syntheticRun({ name: "old", scenarios: 8, result: () => "pass" });
  const against = (plan) =>
    compareRuns([old, syntheticRun({ name: "new", scenarios: 8, result: () => "logic", ...plan })]);

  test("a conclusive loss is a regression, and a gain is none", () => {
    const [contrast] = against({}).contrasts;
    const inverted = { ...against({}), contrasts: [{ ...contrast, metric: "score:wrong-expectations" }] };
    expect(() => regressions(inverted)).toThrow("less of score:wrong-expectations is better");
    expect(regressions(against({}))).toEqual([
      "new is conclusively lower than old on pass (openai/m, aider:diff, spec).",
    ]);
    expect(regressions(compareRuns([syntheticRun({ scenarios: 8, result: () => "logic" }), old]))).toEqual([]);
  });

  test("no data is not taken for no regression", () => {
    expect(regressions(against({ result: () => "error" }))).toEqual([
      expect.stringContaining("no scenario with a result"),
    ]);
    expect(() => against({ result: () => undefined })).toThrow(/No two runs/);
  });

  test("what they share is compared, with a warning for each difference", () => {
    const { contrasts, notes } = against({ scenarios: 7, samples: 2, spec: " More.", arms: ["aider:diff", "raw"] });
    expect(contrasts).toMatchObject([{ scenarios: 7 }]);
    expect(notes).toEqual(
      [
        /Not in every run: demo\/s7/,
        /prompts' text differs/,
        /samples \(1 and 2\)/,
        /no counterpart: openai\/m raw/,
      ].map((text) => expect.stringMatching(text)),
    );
  });

  test("a scenario whose tests changed is not shared", () => {
    expect(() => against({ tests: "stricter" })).toThrow(/share no scenario/);
  });

  test("models from different runs can be compared", () => {
    const runs = [old, syntheticRun({ scenarios: 8, models: ["openai/other"], result: () => "logic" })];
    expect(() => compareRuns(runs)).toThrow(/Try --by model/);
    expect(compareRuns(runs, { by: "model" }).contrasts).toMatchObject([{ a: "openai/other", difference: -1 }]);
  });

  test("a run compared with itself ties everywhere", () => {
    expect(compareRuns([old, old]).contrasts).toMatchObject([{ a: "old (2)", b: "old (1)", ties: 8, p: 1 }]);
  });
});

test("it says where two arms' requests differ in their settings", () => {
  const run = syntheticRun({
    arms: ["aider:diff", "raw"],
    result: ({ arm }) => ({ verdict: "pass", settings: arm === "raw" ? { seed: 1 } : { seed: 1, temperature: 0 } }),
  });
  expect(compareRuns([run]).contrasts[0].settings).toEqual([{ name: "temperature", a: 0 }]);
  expect(said(compareRuns([run]))).toContain("Their requests differ in temperature (0 against not sent).");
});
