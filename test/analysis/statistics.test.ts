import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  differenceInterval,
  meansInterval,
  proportionsInterval,
  rateInterval,
  wilson,
} from "../../src/analysis/statistics/intervals.js";
import { tQuantile } from "../../src/analysis/statistics/quantiles.js";
import { allPassAtK, cliffsDelta, mean, passAtK, sampleSd, sum } from "../../src/analysis/statistics/samples.js";
import { fewestDiffering, holm, scenariosNeeded, signFlipP } from "../../src/analysis/statistics/significance.js";
import { seeded } from "./synthetic.js";

const reference = JSON.parse(readFileSync(new URL("fixtures/statistics.json", import.meta.url), "utf8"));
const near = (value: number) => expect.closeTo(value, 9);

describe("the reference values", () => {
  test.each(reference.t_quantile_975.cases)("Student's quantile for $df degrees of freedom", ({ df, value }) => {
    expect(tQuantile(df)).toBeCloseTo(value, 8);
  });

  test.each(reference.wilson.cases)("Wilson's interval for $k of $n", ({ k, n, lo, hi }) => {
    expect(wilson(k / n, n)).toEqual({ low: near(lo), high: near(hi) });
  });

  test.each(reference.clustered_wilson_recommended.cases)(
    "a rate of $passes in $samples",
    ({ passes, samples, lo, hi }) => {
      const clusters = passes.map((passed, at) => ({ passed, total: samples[at] }));
      expect(rateInterval(clusters)).toEqual({ low: near(lo), high: near(hi) });
    },
  );

  test.each(reference.sign_flip_two_sided.cases)("the sign-flip test of $pass_count_diffs", ({ mean_diffs, p }) => {
    expect(signFlipP(mean_diffs)).toEqual(near(p));
  });

  test.each(reference.mcnemar_exact.cases)("with one sample it is McNemar's test of $b and $c", ({ b, c, p }) => {
    expect(signFlipP([...Array(b).fill(1), ...Array(c).fill(-1), 0])).toEqual(near(p));
  });

  test.each(reference.paired_difference_interval.cases)(
    "the interval of a difference of $estimate",
    ({ mean_diffs, lo, hi }) => {
      expect(differenceInterval(mean_diffs)).toEqual({ low: near(lo), high: near(hi) });
    },
  );

  test.each(reference.holm.cases)("Holm's correction of $p", ({ p, adjusted }) => {
    expect(holm(p)).toEqual(adjusted.map(near));
  });

  test.each(reference.cliffs_delta.cases)(
    "Cliff's delta of $treatment and $control",
    ({ treatment, control, delta }) => {
      expect(cliffsDelta(treatment, control)).toEqual(near(delta));
    },
  );

  test.each(reference.pass_at_k.cases)("pass@$k with $c of $n", ({ n, c, k, pass_at_k, pass_all_k }) => {
    expect([passAtK(n, c, k), allPassAtK(n, c, k)]).toEqual([near(pass_at_k), near(pass_all_k)]);
  });

  test.each(reference.formal_agent_contracts_table.cases)(
    "the published table's row $metric",
    ({ control, treatment, ...row }) => {
      expect([
        mean(control),
        sampleSd(control),
        mean(treatment),
        sampleSd(treatment),
        cliffsDelta(treatment, control),
      ]).toEqual([row.control_mean, row.control_sd, row.treatment_mean, row.treatment_sd, row.cliffs_delta].map(near));
    },
  );
});

test("one scenario gives no interval", () => {
  expect(rateInterval([{ passed: 2, total: 3 }])).toBeNull();
  expect(differenceInterval([1])).toBeNull();
});

test("Student's quantile tends to the normal one, and falls smoothly between whole degrees of freedom", () => {
  expect(tQuantile(1e6)).toBeCloseTo(1.959966, 5);
  const quantiles = [1, 1.2, 1.5, 2, 2.5, 3].map(tQuantile);
  expect(quantiles).toEqual(quantiles.toSorted((a, b) => b - a));
  expect(tQuantile(1.5)).toBeCloseTo(6.017, 1);
});

test("the sign-flip test agrees with listing every choice of sign, for any fractions", () => {
  const fraction = fc.tuple(fc.integer({ min: -40, max: 40 }), fc.integer({ min: 1, max: 40 })).map(([a, b]) => a / b);
  fc.assert(
    fc.property(fc.array(fraction, { maxLength: 9 }), (values) => {
      const sums = Array.from({ length: 2 ** values.length }, (_, signs) =>
        sum(values.map((value, at) => ((signs >> at) & 1 ? value : -value))),
      );
      const asFar = sums.filter((total) => Math.abs(total) >= Math.abs(sum(values)) - 1e-9);
      expect(signFlipP(values)).toEqual(near(asFar.length / sums.length));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("the sign-flip test copes with thousands of scenarios, and with many that share no denominator", () => {
  expect(signFlipP([...Array(1550).fill(1), ...Array(1450).fill(-1)])).toBeCloseTo(0.0707, 3);
  expect(signFlipP(Array.from({ length: 20 }, (_, at) => Math.sqrt(at + 2) / 10))).toBe(2 ** -19);
});

test("six scenarios must differ for one contrast, and more for several", () => {
  expect([1, 2, 3, 4].map(fewestDiffering)).toEqual([6, 7, 7, 8]);
  expect(scenariosNeeded([1, -1, 0], 1)).toBeNull();
});

test("the difference of two proportions has Newcombe's interval", () => {
  const passes = (passed: number, total: number) => Array.from({ length: total }, (_, at) => Number(at < passed));
  expect(proportionsInterval(passes(56, 70), passes(48, 80))).toEqual({
    low: expect.closeTo(0.0524, 3),
    high: expect.closeTo(0.3339, 3),
  });
});

test("the difference of two means has Welch's interval, and none without spread", () => {
  const half = 2.7764451051977934 * Math.sqrt(2 / 3);
  expect(meansInterval([3, 4, 5], [1, 2, 3])).toEqual({ low: near(2 - half), high: near(2 + half) });
  expect(meansInterval([1, 1, 1], [0, 0, 0])).toBeNull();
});

describe("in a seeded simulation with 3 samples a scenario", () => {
  const REPEATS = 2000;
  const share = (holds: () => boolean) => mean(Array.from({ length: REPEATS }, () => Number(holds())));
  const covers = (interval, truth: number) => interval.low <= truth && truth <= interval.high;
  const draw = (random: () => number, chance: number) => sum([0, 1, 2].map(() => Number(random() < chance)));
  // A share `rate` of the scenarios is easy and the rest hard. `agreement` is how far that decides their samples.
  const chanceOf = (random: () => number, rate: number, agreement: number) =>
    agreement * Number(random() < rate) + (1 - agreement) * rate;
  const settings = [10, 30].flatMap((scenarios) =>
    [0.5, 0.85].flatMap((rate) => [0, 0.6, 0.9].map((agreement) => ({ scenarios, rate, agreement }))),
  );

  test.each(settings)(
    "a rate's interval covers $rate on $scenarios scenarios that agree by $agreement",
    ({ scenarios, rate, agreement }) => {
      const random = seeded(1);
      const clusters = () =>
        Array.from({ length: scenarios }, () => ({
          passed: draw(random, chanceOf(random, rate, agreement)),
          total: 3,
        }));
      expect(share(() => covers(rateInterval(clusters()), rate))).toBeGreaterThan(0.94);
    },
  );

  test("Wilson's interval over the trials, as if they were independent, does not", () => {
    const random = seeded(1);
    const passed = () => sum(Array.from({ length: 30 }, () => draw(random, chanceOf(random, 0.5, 0.9))));
    expect(share(() => covers(wilson(passed() / 90, 90), 0.5))).toBeLessThan(0.85);
  });

  test.each(settings)(
    "a difference's interval covers $rate less 0.5 on $scenarios scenarios that agree by $agreement",
    ({ scenarios, rate, agreement }) => {
      const random = seeded(2);
      const side = (of: number) => draw(random, chanceOf(random, of, agreement)) / 3;
      const differences = () => Array.from({ length: scenarios }, () => side(rate) - side(0.5));
      expect(share(() => covers(differenceInterval(differences()), rate - 0.5))).toBeGreaterThan(0.94);
    },
  );

  test("the test finds a difference that is not there at most one time in twenty", () => {
    const random = seeded(3);
    const side = () => draw(random, chanceOf(random, 0.5, 0.9)) / 3;
    expect(share(() => signFlipP(Array.from({ length: 30 }, () => side() - side())) <= 0.05)).toBeLessThan(0.05);
  });

  test("the number of scenarios said to be needed finds a real difference about four times in five", () => {
    const random = seeded(4);
    const seen = [1, 2 / 3, 1 / 3, 1 / 3, 0, 0, 0, 0, -1 / 3, -2 / 3];
    const length = scenariosNeeded(seen, 1) ?? 0;
    const power = share(
      () => signFlipP(Array.from({ length }, () => seen[Math.floor(random() * seen.length)])) <= 0.05,
    );
    expect(power).toBeGreaterThan(0.72);
    expect(power).toBeLessThan(0.9);
  });
});
