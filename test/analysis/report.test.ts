import { describe, expect, test } from "vitest";
import { deliveryOf } from "../../src/analysis/delivery.js";
import { gateFailures } from "../../src/analysis/gates.js";
import { buildReport } from "../../src/analysis/report.js";
import { textReport } from "../../src/render/terminal/text.js";
import { type Plan, syntheticRun } from "./synthetic.js";

const reportOn = (plan: Plan) => buildReport(syntheticRun(plan));
const inOrder = (...results) => ({ scenarios: results.length, result: ({ scenario }) => results[scenario] });
const flowing = (plan: Plan) => textReport(reportOn(plan)).replace(/\s+/g, " ");

describe("a group", () => {
  test("counts every verdict, and keeps errors out of the rates", () => {
    const [group] = reportOn(inOrder("pass", "format", "logic", "error", { verdict: "pass", first: "format" })).groups;
    expect(group.verdicts).toEqual({
      pass: 2,
      format: 1,
      logic: 1,
      error: 1,
      both: 0,
      truncated: 0,
      "no-edit": 0,
      undetermined: 0,
    });
    expect([group.passRate.value, group.firstRate.value, group.extractedRate.value]).toEqual([0.5, 0.25, 0.75]);
    expect(group.checksByTag).toEqual({ happy: { passed: 8, total: 8 }, edge: { passed: 6, total: 8 } });
  });

  test("keeps the first verdict of a trial that later ended in error", () => {
    const [group] = reportOn(inOrder("pass", { verdict: "error", first: "format" })).groups;
    expect([group.passRate.value, group.firstRate.value, group.extractedRate.value]).toEqual([1, 0.5, 1]);
  });

  test("has no rate, and not a rate of 0, when every trial ended in error", () => {
    const report = reportOn(inOrder("error", "error"));
    expect(report.groups[0].passRate).toMatchObject({ value: null, low: null, high: null, trials: 0 });
    expect(textReport(report)).not.toMatch(/NaN|undefined|null|\b0%/);
  });

  test("weighs scenarios equally, however many of their samples came in", () => {
    const result = ({ scenario, sample }) => (scenario === 0 ? "pass" : sample === 1 ? "logic" : "error");
    const [group] = reportOn({ scenarios: 2, samples: 3, result }).groups;
    expect(group.passRate.value).toBe(0.5);
    expect(group.passAtK.map(({ scenarios }) => scenarios)).toEqual([2, 1, 1]);
  });

  test("gives the spread between samples, pass@k and all-k-pass", () => {
    const [group] = reportOn({
      scenarios: 4,
      samples: 3,
      result: ({ scenario, sample }) => (sample <= scenario ? "pass" : "logic"),
    }).groups;
    expect(group.spread).toEqual({ rates: [0.75, 0.5, 0.25], sd: 0.25 });
    expect(group.scenarios).toEqual({ always: 1, sometimes: 2, never: 1 });
    expect(group.passAtK.at(-1)).toEqual({ k: 3, scenarios: 4, any: 0.75, all: 0.25 });
    expect([group.byTag.even.value, group.byTier[3].value]).toEqual([1 / 3, 2 / 3]);
  });

  test("counts apart the code that passes only at another match, and tables that pass only unwrapped", () => {
    const rescued = (by) => ({ verdict: "format", scoring: { rescue: { by, files: {} } } });
    const report = reportOn({
      kind: "table",
      ...inOrder("pass", "format", rescued("alternative"), rescued("unwrapping")),
    });
    expect(report.groups[0]).toMatchObject({ formatByAlternative: 1, tables: { strict: 1, lenient: 2, trials: 4 } });
    expect(textReport(report)).toMatch(/ambiguous block:\s1 for openai\/m/);
  });

  test("counts list items by scenario, and changes out of scope", () => {
    const result = ({ scenario }) => ({
      verdict: "pass",
      lists: { "surviving bugs": ["off-by-one"] },
      scoring: { outOfScope: scenario ? ["a.js#f"] : [] },
    });
    const plan = { scenarios: 2, samples: 2, result };
    expect(flowing(plan)).toContain("2 demo/s0: off-by-one 2 demo/s1: off-by-one");
    expect(flowing(plan)).toContain("Changes out of scope trials changed openai/m aider:diff 2 a.js#f (2)");
  });

  test("says which format Aider chose, what the server answered as, and what each role used", () => {
    const auto = flowing({
      arms: ["aider:auto"],
      result: () => ({ verdict: "pass", round: { format: "whole", servedModel: "m-q4" } }),
    });
    expect(auto).toContain("aider:auto whole m-q4");
    const roles = flowing({
      arms: ["aider:architect"],
      samples: 2,
      result: ({ sample }) => ({ verdict: "pass", round: { role: sample === 1 ? "architect" : "editor" } }),
    });
    expect(roles).toMatch(/1\.0k 100 \$0\.01 as architect 1\.0k 100 \$0\.01 as editor/);
  });
});

describe("the headline", () => {
  const byArm = (raw, aider) => ({
    scenarios: aider.length,
    arms: ["aider:diff", "raw"],
    result: ({ arm, scenario }) => (arm === "raw" ? raw : aider)[scenario],
  });

  test("gives four rates, and each step as trials gained and lost", () => {
    const plan = byArm(
      ["pass", "pass", "pass", "logic", "pass"],
      ["logic", "format", { verdict: "pass", first: "format" }, "pass", { verdict: "logic", first: "pass" }],
    );
    const [headline] = reportOn(plan).headlines;
    expect([headline.raw, headline.extracted, headline.applied, headline.final].map((rate) => rate?.value)).toEqual([
      0.8, 0.8, 0.4, 0.4,
    ]);
    expect(headline.steps).toMatchObject({
      prompt: { gained: 1, lost: 1 },
      delivery: { gained: 0, lost: 2 },
      retries: { gained: 1, lost: 1 },
    });
    expect(headline.retries).toEqual({ rounds: 2, input: 2000, output: 200, cost: 0.02 });
    expect(headline.delivery).toMatchObject({ blocks: 7, exactBlocks: 5, causes: [{ name: "unicode", count: 2 }] });
  });

  test("shows undetermined trials as a range, and counts them as neither gained nor lost", () => {
    const plan = byArm(["pass", "undetermined", "pass", "pass"], ["undetermined", "pass", "pass", "logic"]);
    expect(flowing(plan)).toMatch(/raw model 75-100% .* 0 gained, 1 lost 2 extracted code 50-75% /);
    expect(reportOn(plan).headlines[0].steps.prompt).toEqual({ gained: 0, lost: 1, undetermined: 2 });
  });

  test("rests on the scenarios that both arms answered", () => {
    const [headline] = reportOn(byArm(["error", "pass", "logic"], ["pass", "logic", "error"])).headlines;
    expect(headline).toMatchObject({ raw: { value: 1, scenarios: 1 }, final: { value: 0, scenarios: 1 } });
  });

  test("keeps prompts apart", () => {
    const { headlines } = reportOn({
      prompts: ["short", "long"],
      result: ({ prompt }) => (prompt === "long" ? "pass" : "logic"),
    });
    expect(headlines.map(({ prompt, final, raw }) => [prompt, final.value, raw])).toEqual([
      ["short", 0, null],
      ["long", 1, null],
    ]);
  });
});

describe("the conclusion", () => {
  const formats = {
    arms: ["aider:diff", "aider:whole"],
    result: ({ arm }) => (arm === "aider:diff" ? "format" : "pass"),
  };

  test("names an edit format once the data supports it", () => {
    expect(reportOn({ ...formats, scenarios: 6 }).conclusions[0]).toMatchObject({
      sentence: "Use the whole format: it passed 100 points more than diff (p = 0.031).",
      settings: "- name: openai/m\n  edit_format: whole",
    });
  });

  test("names none on five scenarios, however many samples and prompts they have", () => {
    const [conclusion] = reportOn({ ...formats, scenarios: 5, samples: 4, prompts: ["a", "b"] }).conclusions;
    expect(conclusion.settings).toBeNull();
    expect(conclusion.sentence).toMatch(/aider:diff lost right code in 40 of 40 first replies.*inconclusive/);
  });

  test("names none on scenarios that were selected, or from an arm that changes more than the format", () => {
    expect(
      reportOn({ ...formats, scenarios: 8, manifest: { selection: "format in old" } }).conclusions[0].settings,
    ).toBeNull();
    expect(
      reportOn({ ...formats, scenarios: 8, arms: ["aider:diff", "aider:architect", "mine"] }).conclusions[0].settings,
    ).toBeNull();
  });
});

test("scores are compared between prompts, overall and by tier, unless they only describe", () => {
  const plan = {
    scenarios: 3,
    samples: 2,
    prompts: ["direct", "contract"],
    result: ({ prompt, sample }) => ({
      verdict: "pass",
      scores: { traps: sample / 10 + (prompt === "direct" ? 0 : 0.5), "rules (described)": 1 },
    }),
  };
  const { scoreContrasts, groups } = reportOn(plan);
  expect(scoreContrasts.map(({ metric, tier }) => `${metric} ${tier}`)).toEqual(
    [null, 1, 2, 3].map((tier) => `score:traps ${tier}`),
  );
  expect(scoreContrasts[0]).toMatchObject({
    a: "contract",
    b: "direct",
    difference: expect.closeTo(0.5),
    cliffsDelta: 1,
    p: 0.25,
    result: "inconclusive",
  });
  expect(groups[0].scores[0]).toEqual({
    name: "traps",
    tier: null,
    trials: 6,
    mean: expect.closeTo(0.15),
    sd: expect.closeTo(0.0548, 3),
  });
  expect(flowing(plan)).toMatch(/tier 1 \+0\.50 \[\+0\.20, \+0\.80\].*3 scenarios can never give p below 0\.25/);
});

test("identical outputs across prompts are counted, and lost edits are not among them", () => {
  const result = ({ scenario, prompt }) => ["pass", { verdict: "pass", text: prompt }, "format"][scenario];
  expect(reportOn({ scenarios: 3, prompts: ["a", "b"], result }).identicalOutputs).toMatchObject([
    { identical: 1, pairs: 2 },
  ]);
});

test("a scenario is failed by every model only if every model had a fair try", () => {
  const result = ({ scenario, model }) => (model === "openai/a" ? "logic" : ["format", "pass", "error"][scenario]);
  expect(
    reportOn({ scenarios: 3, models: ["openai/a", "openai/b"], result }).failedByAll.map(({ scenario }) => scenario),
  ).toEqual(["demo/s0"]);
});

test.each([
  [{ models: ["scripted/sloppy"] }, "scripted/sloppy is scripted"],
  [inOrder("pass", undefined), "Unfinished: 1 of 2 trials"],
  [{ manifest: { sandboxed: false } }, "without the sandbox"],
  [
    { manifest: { selection: "format in old" } },
    "selected by earlier results (format in old), so these rates are not comparable",
  ],
  [{ manifest: { skipped: [{ scenario: "demo/bad", problems: ["No check ran."] }] } }, "Skipped as invalid: demo/bad"],
  [inOrder({ verdict: "truncated", round: { promptCut: true } }), "OLLAMA_CONTEXT_LENGTH"],
  [{ models: ["ollama_chat/m"], ...inOrder({ verdict: "truncated", round: { promptCut: true } }) }, "Raise --context"],
  [inOrder({ verdict: "truncated", round: { finish: "length" } }), "--max-tokens"],
  [inOrder("error"), "The server answered 500."],
])("the report on %j says %j", (plan, said) => {
  expect(flowing({ result: () => "pass", ...plan })).toContain(said);
  expect(flowing({ result: () => "pass" })).not.toContain(said);
});

describe("a gate", () => {
  const report = reportOn(inOrder("pass", "pass", "pass", "format", "error"));

  test("holds at its limit and fails past it", () => {
    expect(gateFailures(report, { failUnder: 0.75, maxFormat: 0.25 })).toEqual([]);
    expect(gateFailures(report, { failUnder: 0.76, maxFormat: 0 })).toEqual([
      "openai/m, aider:diff, spec: 75% passed, under --fail-under 76%.",
      "openai/m, aider:diff, spec: 25% were right code lost, over --max-format 0%.",
    ]);
  });

  test.each([[[undefined]], [["error"]], [["pass", undefined]]])("fails on results of %j, however lax", (results) => {
    expect(gateFailures(reportOn(inOrder(...results)), { failUnder: 0 })).toHaveLength(1);
    expect(gateFailures(reportOn(inOrder(...results)), { maxFormat: 1 })).toHaveLength(1);
    expect(gateFailures(reportOn(inOrder(...results)), {})).toEqual([]);
  });
});

test("a block that creates a file has nothing to match, and one that appends to a file has missed", () => {
  const blocks = [
    { match: "exact", causes: [] },
    { match: "empty", causes: [] },
    { match: "empty", causes: ["empty-search"] },
    { match: null, causes: [] },
  ];
  expect(deliveryOf([{ rounds: [{ effect: "exact", blocks }] }])).toMatchObject({ blocks: 2, exactBlocks: 1 });
});
