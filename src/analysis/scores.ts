import { type Contrast, contrasts, type Question } from "./contrast.js";
import { distinct, groupBy, keyOf, pairsOf } from "./grouping.js";
import { isDescribed, scoreMetric } from "./metrics.js";
import { knownValues } from "./rate.js";
import type { TrialRow } from "./rows.js";
import { mean, sampleSd } from "./statistics/samples.js";

/** One graded score, over the trials that have it. */
export interface ScoreSummary {
  name: string;
  /** `null` is all tiers. */
  tier: number | null;
  trials: number;
  mean: number;
  sd: number | null;
}

/** Prompt `a` less prompt `b` on one score. `tier: null` is all tiers. */
export type ScoreContrast = ScoreLabel & Contrast;

interface ScoreLabel {
  model: string;
  arm: string;
  tier: number | null;
  a: string;
  b: string;
}

export function scoresOf(rows: readonly TrialRow[]): ScoreSummary[] {
  return [...groupBy(rows, (row) => Object.keys(row.scores))].flatMap(([name, having]) =>
    withTiers(having).map(([tier, ofTier]) => {
      const values = knownValues(ofTier, scoreMetric(name));
      return { name, tier, trials: values.length, mean: mean(values), sd: sampleSd(values) };
    }),
  );
}

/** Holm's correction is over the overall contrasts. Those by tier only describe, and are corrected among themselves. */
export function scoreContrastsOf(rows: readonly TrialRow[]): ScoreContrast[] {
  const questions = [...groupBy(rows, (row) => keyOf(row.model, row.arm)).values()].flatMap(questionsOf);
  const overall = questions.filter(({ label }) => label.tier === null);
  const byTier = questions.filter(({ label }) => label.tier !== null);
  return [...contrasts(overall), ...contrasts(byTier)].filter(({ scenarios }) => scenarios > 0);
}

/** For the trials of one model and arm: each score, between each two prompts that have it, in each tier. */
function questionsOf(rows: readonly TrialRow[]): Question<ScoreLabel>[] {
  const questions: Question<ScoreLabel>[] = [];
  for (const [score, having] of groupBy(rows, (row) => Object.keys(row.scores))) {
    const [first] = having;
    if (!first || isDescribed(score)) continue;
    const scenarios = new Set(having.map((row) => row.scenario));
    const tiers = withTiers(rows.filter((row) => scenarios.has(row.scenario)));
    for (const [a, b] of pairsOf(distinct(having.map((row) => row.prompt)))) {
      for (const [tier, ofTier] of tiers) {
        questions.push({
          label: { model: first.model, arm: first.arm, tier, a, b },
          metric: scoreMetric(score),
          a: ofTier.filter((row) => row.prompt === a),
          b: ofTier.filter((row) => row.prompt === b),
        });
      }
    }
  }
  return questions;
}

/** All the trials, then each tier's where there is more than one. */
function withTiers(rows: readonly TrialRow[]): [number | null, readonly TrialRow[]][] {
  const tiers = [...groupBy<TrialRow, number>(rows, (row) => row.tier ?? [])].sort(([a], [b]) => a - b);
  return [[null, rows], ...(tiers.length > 1 ? tiers : [])];
}
