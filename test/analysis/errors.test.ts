import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { compareRuns } from "../../src/analysis/compare.js";
import { gateFailures, regressions } from "../../src/analysis/gates.js";
import { buildReport } from "../../src/analysis/report.js";
import { htmlReport } from "../../src/render/html/page.js";
import { leaderboard } from "../../src/render/leaderboard.js";
import { markdown } from "../../src/render/markdown.js";
import { reportOutline } from "../../src/render/report-outline.js";
import { textReport } from "../../src/render/terminal/text.js";
import { type Plan, syntheticRun } from "./synthetic.js";

const runOf = (results, plan: Partial<Plan> = {}) =>
  syntheticRun({ scenarios: results.length, result: ({ scenario }) => results[scenario], ...plan });
const times = (count: number, result) => Array(count).fill(result);

describe("a server that fails on the four hard scenarios of eight", () => {
  const run = runOf([...times(4, "pass"), ...times(4, "error")], { samples: 2 });
  const report = buildReport(run);
  const [group] = report.groups;

  test("widens every rate, so that it holds what a steady server gives", () => {
    const [headline] = report.headlines;
    const rates = [group.passRate, group.firstRate, group.extractedRate, group.byTag.even, headline.final];
    for (const rate of rates) expect(rate).toMatchObject({ value: 0.5, upTo: 1, high: 1 });
    expect(group.passRate).toMatchObject({ passed: 8, errors: 8, trials: 16, scenarios: 8 });
    expect(group.formatRate).toMatchObject({ value: 0, upTo: 0.5 });
    expect(group.passAtK[1]).toMatchObject({ any: 0.5, anyUpTo: 1, all: 0.5, allUpTo: 1 });
    const steady = buildReport(runOf([...times(4, "pass"), ...times(4, "logic")], { samples: 2 }));
    expect(group.passRate.low).toBe(steady.groups[0].passRate.low);
  });

  test("shows the range, and never a plain 100%, in each format", async () => {
    const page = (await htmlReport(run)).replace(/<(style|script).*?<\/\1>/gs, "").replace(/<[^>]*>/g, " ");
    for (const text of [textReport(report), markdown(reportOutline(report)), page]) {
      const figures = text.replace(/such as\s+\S+|to 100%|100% of \d+/g, "");
      expect(figures).toContain("50-100%");
      expect(figures).not.toMatch(/(?<!-)100%/);
    }
    expect(parse(leaderboard(report))).toMatchObject([{ test_cases: 16, pass_rate_1: 50, pass_rate_1_up_to: 100 }]);
  });

  test("fails the gates that the errors could fail, and no others", () => {
    expect(gateFailures(report, { failUnder: 0.9, maxFormat: 0.1 })).toEqual([
      "openai/m, aider:diff, spec: 50% to 100% passed (8 trials in error), under --fail-under 90%.",
      "openai/m, aider:diff, spec: 0% to 50% were right code lost (8 trials in error), over --max-format 10%.",
    ]);
    expect(gateFailures(report, { failUnder: 0.5, maxFormat: 0.5 })).toEqual([]);
  });
});

describe("a report's gate", () => {
  test("holds at its limit and fails past it", () => {
    const report = buildReport(runOf(["pass", "pass", "pass", "format"]));
    expect(gateFailures(report, { failUnder: 0.75, maxFormat: 0.25 })).toEqual([]);
    expect(gateFailures(report, { failUnder: 0.76, maxFormat: 0 })).toEqual([
      "openai/m, aider:diff, spec: 75% passed, under --fail-under 76%.",
      "openai/m, aider:diff, spec: 25% were right code lost, over --max-format 0%.",
    ]);
  });

  test("allows that an undetermined trial was right code lost", () => {
    expect(gateFailures(buildReport(runOf(["pass", "undetermined"])), { maxFormat: 0.4 })).toHaveLength(1);
  });

  test.each([[[undefined]], [["error"]], [["pass", undefined]]])("fails on results of %j, however lax", (results) => {
    const report = buildReport(runOf(results));
    expect(gateFailures(report, { failUnder: 0 })).toHaveLength(1);
    expect(gateFailures(report, { maxFormat: 1 })).toHaveLength(1);
    expect(gateFailures(report, {})).toEqual([]);
  });
});

describe("the regression gate", () => {
  const compare = (before, after, options = {}) =>
    compareRuns([runOf(before, { name: "old" }), runOf(after, { name: "new" })], options);

  test("fails where errors on either side may hide a regression", () => {
    const hidden = [expect.stringContaining("new may be conclusively lower than old")];
    const halfErrors = [...times(6, "pass"), ...times(6, "error")];
    expect(regressions(compare(times(12, "pass"), halfErrors))).toEqual(hidden);
    expect(regressions(compare(halfErrors, [...times(6, "pass"), ...times(6, "logic")]))).toEqual(hidden);
  });

  test("passes only if it would for every outcome of the errors", () => {
    const outcomes = (results) =>
      results.includes("error")
        ? ["pass", "logic"].flatMap((verdict) => outcomes(results.with(results.indexOf("error"), verdict)))
        : [results];
    for (const failures of [2, 3, 4, 5, 6]) {
      const after = [...times(failures, "logic"), ...times(3, "error"), ...times(7 - failures, "pass")];
      const fails = (results) => regressions(compare(times(10, "pass"), results)).length > 0;
      expect(fails(after), `${failures} failures`).toBe(outcomes(after).some(fails));
    }
  });

  test("fails on an unfinished run", () => {
    expect(regressions(compare(times(12, "pass"), [...times(6, "pass"), ...times(6, undefined)]))).toEqual([
      "The run new is unfinished: 6 of 12 trials are in.",
    ]);
  });

  test("is an error where it could never fail, and more contrasts take more scenarios", () => {
    expect(() => regressions(compare(times(5, "pass"), times(5, "logic")))).toThrow(/share 5 .* it takes 6/);
    expect(regressions(compare(times(6, "pass"), times(6, "pass")))).toEqual([]);
    const threeArms = runOf(times(6, "pass"), { arms: ["aider:diff", "aider:whole", "aider:udiff"] });
    expect(() => regressions(compareRuns([threeArms]))).toThrow(/it takes 7/);
  });

  test.each(["pass", "checks", "checks:edge"])("errors make no difference in %s conclusive", (metric) => {
    const [contrast] = compare(times(12, "pass"), [...times(2, "pass"), ...times(10, "error")], { metric }).contrasts;
    expect(contrast).toMatchObject({ scenarios: 12, errors: 10, upToA: 1, result: "inconclusive" });
  });
});
