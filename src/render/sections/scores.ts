import { distinct, groupBy, keyOf } from "../../analysis/grouping.js";
import type { Report } from "../../analysis/report.js";
import type { ScoreContrast, ScoreSummary } from "../../analysis/scores.js";
import { tooFewScenarios } from "../../analysis/too-few-scenarios.js";
import { decimal, differenceText, pValue } from "../figures.js";
import { aside, type Cell, figuresAfter, type Part, section } from "../parts.js";
import { groupsByHeading, rowsByGroup } from "./labels.js";

// Sections on graded results, which some kinds of scenario give besides a verdict.

export function tables(report: Report): Part[] {
  const rows = rowsByGroup(report, ({ tables: counts }) =>
    counts ? [[counts.trials, counts.strict, counts.lenient].map(String)] : [],
  );
  return section(
    "Test tables",
    { header: ["", "trials", "strict passes", "lenient passes"], rows, align: "lrrr" },
    aside("Lenient adds the tables that pass once taken out of their wrapping."),
  );
}

export function scores(report: Report): Part[] {
  const allTiers = report.groups.flatMap((group) => group.scores.flatMap(({ tier }) => tier ?? []));
  const tiers = distinct(allTiers).sort((a, b) => a - b);
  // The arm and the score's name share a column, so that a table too wide for the terminal repeats both.
  const rows = [...groupsByHeading(report)].flatMap(([heading, groups]) => {
    const own = groups.filter((group) => group.scores.length > 0);
    const scoreRows = own.flatMap((group) => [[group.arm], ...rowsOfScores(group.scores, tiers)]);
    return scoreRows.length > 0 ? [heading, ...scoreRows] : [];
  });
  const header = ["", "overall", ...tiers.map((tier) => `tier ${tier}`)];
  const hasErrors = report.groups.some(({ verdicts }) => verdicts.error > 0);
  const after = hasErrors ? [aside("Trials in error have no score, so these means leave them out.")] : [];
  return section("Scores: mean (sample SD)", { header, rows, align: figuresAfter(1, header) }, ...after);
}

export function scoreContrasts(report: Report): Part[] {
  const overall = report.scoreContrasts.filter(({ tier }) => tier === null);
  const byTier = groupBy(
    report.scoreContrasts.filter(({ tier }) => tier !== null),
    (contrast) => keyOf(labelOf(contrast), contrast.metric),
  );
  const rows = [...groupBy(overall, labelOf)].flatMap(([label, contrasts]) => [
    label,
    ...contrasts.flatMap((contrast) => contrastRows(contrast, byTier.get(keyOf(label, contrast.metric)) ?? [])),
  ]);
  const remarks: string[] = [];
  const few = overall.filter(({ byScenario }) => byScenario).map(({ scenarios }) => scenarios);
  if (few.length > 0) remarks.push(tooFewScenarios(Math.max(...few)));
  if (overall.some(({ errors }) => errors > 0)) {
    remarks.push("A difference gives trials in error the lowest score. The interval and p allow for the highest.");
  }
  const header = ["", "difference [95%]", "Cliff's delta", "p (Holm)", ""];
  return section("Scores between prompts", { header, rows, align: "lrrr" }, ...remarks.map(aside));
}

function rowsOfScores(summaries: readonly ScoreSummary[], tiers: readonly number[]): Cell[][] {
  return [...groupBy(summaries, ({ name }) => name)].map(([name, ofScore]) => [
    `  ${name}`,
    ...[null, ...tiers].map((tier) => scoreText(ofScore.find((score) => score.tier === tier))),
  ]);
}

function scoreText(score: ScoreSummary | undefined): string {
  if (!score) return "";
  return score.sd === null ? decimal(score.mean) : `${decimal(score.mean)} (${decimal(score.sd)})`;
}

function labelOf({ model, arm, a, b }: ScoreContrast): string {
  return `${model}, ${arm}: ${a} less ${b}`;
}

/** The overall row, one for each tier, and one for each scenario with an interval that no tier's row shows. */
function contrastRows(overall: ScoreContrast, tiers: readonly ScoreContrast[]): Cell[][] {
  const shownAsTier = new Set(tiers.map((tier) => onlyScenario(tier)?.scenario));
  const scenarios = (overall.byScenario ?? []).filter(
    ({ scenario, low }) => low !== null && !shownAsTier.has(scenario),
  );
  return [
    [
      overall.metric.replace(/^score:/, ""),
      differenceText(overall, "scores"),
      decimal(overall.cliffsDelta),
      pValue(overall.pAdjusted),
      overall.result,
    ],
    ...tiers.map((tier) => [`  tier ${tier.tier}`, tierDifference(tier), decimal(tier.cliffsDelta)]),
    ...scenarios.map((one) => [`  ${one.scenario}`, differenceText(one, "scores")]),
  ];
}

/** A tier of one scenario takes that scenario's interval. A tier of a few has none worth reading. */
function tierDifference(tier: ScoreContrast): string {
  const shown = onlyScenario(tier) ?? (tier.byScenario ? { ...tier, low: null } : tier);
  return differenceText(shown, "scores");
}

function onlyScenario({ byScenario }: ScoreContrast): NonNullable<ScoreContrast["byScenario"]>[number] | undefined {
  return byScenario?.length === 1 ? byScenario[0] : undefined;
}
