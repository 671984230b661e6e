import { describe, expect, test } from "vitest";
import { deliveryOf } from "../../src/analysis/delivery.js";
import { buildReport } from "../../src/analysis/report.js";
import { textReport } from "../../src/render/terminal/text.js";
import { type Plan, syntheticRun } from "./synthetic.js";

const reportOn = (plan: Plan) => buildReport(syntheticRun(plan));
const inOrder = (...results) => ({ scenarios: results.length, result: ({ scenario }) => results[scenario] });
const withOutcome = (fields) => {
  const outcome = { checks: { passed: 1, total: 1 }, byTag: {}, failed: [], scores: {}, lists: {}, ...fields };
  return inOrder({ verdict: "pass", scoring: { outcome } });
};
const flowing = (plan: Plan) => textReport(reportOn(plan)).replace(/\s+/g, " ");

describe("a group", () => {
  test("counts every verdict, and takes an error as a failure in each rate's value", () => {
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
    expect([group.passRate.value, group.firstRate.value, group.extractedRate.value]).toEqual([0.4, 0.2, 0.6]);
    expect(group.checksByTag).toEqual({ happy: { passed: 8, total: 8 }, edge: { passed: 6, total: 8 } });
  });

  test("keeps the first verdict of a trial that later ended in error", () => {
    const [group] = reportOn(inOrder("pass", { verdict: "error", first: "format" })).groups;
    expect([group.passRate.value, group.firstRate.value, group.extractedRate.value]).toEqual([0.5, 0.5, 1]);
    expect([group.passRate.upTo, group.firstRate.upTo]).toEqual([1, 0.5]);
  });

  test("has no rate, and not a rate of 0, when every trial ended in error", () => {
    const report = reportOn(inOrder("error", "error"));
    expect(report.groups[0].passRate).toMatchObject({ value: null, low: null, high: null, errors: 2 });
    expect(textReport(report)).not.toMatch(/NaN|undefined|null|\b0%/);
  });

  test("weighs scenarios equally, however many of their samples came in", () => {
    const result = ({ scenario, sample }) => (scenario === 0 ? "pass" : sample === 1 ? "logic" : undefined);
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
    expect(group.spread).toEqual({ rates: [0.75, 0.5, 0.25], upTo: [0.75, 0.5, 0.25], sd: 0.25 });
    expect(group.scenarios).toEqual({ always: 1, sometimes: 2, never: 1 });
    expect(group.passAtK.at(-1)).toMatchObject({ k: 3, scenarios: 4, any: 0.75, all: 0.25 });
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

  test("rests on the scenarios that both arms have run", () => {
    const [headline] = reportOn(byArm([undefined, "pass", "logic"], ["pass", "logic", undefined])).headlines;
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
  [inOrder({ verdict: "format", blame: null }), "did not say whose fault a loss was"],
  [withOutcome({ setAside: [{ path: "conftest.py", kind: "harness" }] }), "set aside: conftest.py"],
  [
    inOrder({ verdict: "logic", recording: { failedChecks: [{ step: 1, output: "Reading.\nsay how\n" }] } }),
    "The check of step 1 of the prompt spec never passed in 1 trial, which went on without it. Most often it ended in: say how",
  ],
  [withOutcome({ flaky: ["rounds up"] }), "Flaky tests, not held against any model: demo/s0: rounds up"],
  [
    { manifest: { imported: { trials: 1 }, skipped: [{ scenario: "a/b", problems: ["It has no history."] }] } },
    "1 attempt could not be imported: It has no history.",
  ],
])("the report on %j says %j", (plan, said) => {
  expect(flowing({ result: () => "pass", ...plan })).toContain(said);
  expect(flowing({ result: () => "pass" })).not.toContain(said);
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

test("a repairing arm is set beside its plain arm", () => {
  const plain = [{ verdict: "pass", first: "format" }, "format", "format", "pass", "error"];
  const repaired = ["pass", "pass", "pass", "logic", "pass"];
  const plan = {
    scenarios: 5,
    arms: ["aider:diff", "aider:diff+repair"],
    result: ({ arm, scenario }) => (arm === "aider:diff" ? plain : repaired)[scenario],
  };
  expect(reportOn(plan).repairs).toMatchObject([
    {
      plainArm: "aider:diff",
      pairs: 4,
      errors: 1,
      gained: [expect.stringContaining("s1/"), expect.stringContaining("s2/")],
      harmed: [expect.stringContaining("s3/")],
      requests: { plain: 5, saved: 1 },
      tokens: { plain: 5500, saved: 1100 },
    },
  ]);
  expect(flowing(plan)).toContain("aider:diff+repair 4 2 1 1 of 5 1.1k of 5.5k");
});

test("imported trials whose replay disagrees with the record are listed", () => {
  const imported = (verdict, outcomes) => ({ verdict, recording: { imported: { source: "night/x", outcomes } } });
  const plan = inOrder(imported("pass", [true]), imported("logic", [false, true]), imported("logic", [true]));
  expect(reportOn(plan).imported).toMatchObject({ trials: 3, firstTryAgree: 2, agree: 1, disagreements: [{}, {}] });
  expect(flowing(plan)).toMatch(/in 2 of 3 trials, and all tries in 1\..*s1\S+ passed in try 2 failed night\/x/);
});

test("settings are shown as the request sent them, without its text", () => {
  const plan = inOrder({ verdict: "pass", settings: { temperature: 0, options: { num_ctx: 9000 } } });
  expect(reportOn(plan).groups[0].settings).toEqual({ temperature: 0, num_ctx: 9000 });
  expect(reportOn({ ...plan, models: ["scripted/careful"] }).groups[0].settings).toBeNull();
  expect(flowing(plan)).toContain("aider:diff temperature=0, num_ctx=9000");
});

test("traps for Aider are named, with the pass rate on the other scenarios", () => {
  const plan = { ...inOrder("format", "pass", "pass", "logic"), traps: [0] };
  expect(reportOn(plan)).toMatchObject({ traps: ["demo/s0"], groups: [{ withoutTraps: { passed: 2, trials: 3 } }] });
  expect(flowing(plan)).toContain("1 of 4 scenarios holds a trap for Aider on purpose");
});
