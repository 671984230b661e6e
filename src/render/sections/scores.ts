import { decimal, differenceText, pValue } from "../../analysis/figures.js";
import { distinct, groupBy, keyOf } from "../../analysis/grouping.js";
import type { ScoreSummary } from "../../analysis/groups.js";
import type { Report, ScoreContrast } from "../../analysis/report.js";
import { fewestDiffering } from "../../analysis/statistics/significance.js";
import { count } from "../../base/plain-text.js";
import { aside, type Cell, type Part, section, type Table } from "../parts.js";
import { perGroup } from "./summary.js";

export function tables(report: Report): Part[] {
  const rows = perGroup(report, ({ tables: counts }) =>
    counts ? [[counts.trials, counts.strict, counts.lenient].map(String)] : [],
  );
  return section(
    "Test tables",
    { header: ["", "trials", "strict passes", "lenient passes"], rows, align: "lrrr" },
    aside("Lenient adds the tables that pass once taken out of their wrapping."),
  );
}

export function scores(report: Report): Part[] {
  const tiers = distinct(report.groups.flatMap((group) => group.scores.flatMap(({ tier }) => tier ?? []))).sort(
    (a, b) => a - b,
  );
  const cell = (score?: ScoreSummary): string =>
    score ? decimal(score.mean) + (score.sd === null ? "" : ` (${decimal(score.sd)})`) : "";
  const rows = perGroup(report, (group) =>
    [...groupBy(group.scores, ({ name }) => name)].map(([name, all]) => [
      name,
      ...[null, ...tiers].map((tier) => cell(all.find((score) => score.tier === tier))),
    ]),
  );
  // Name and arm share a column, so that a table too wide for the terminal repeats both.
  const merged = rows.flatMap((row): Table["rows"] => {
    if (typeof row === "string") return [row];
    const [arm, name, ...cells] = row;
    return [...(arm ? [[arm]] : []), [`  ${name}`, ...cells]];
  });
  const header = ["", "overall", ...tiers.map((tier) => `tier ${tier}`)];
  return section("Scores: mean (sample SD)", { header, rows: merged, align: `l${"r".repeat(header.length)}` });
}

export function scoreContrasts(report: Report): Part[] {
  const overall = report.scoreContrasts.filter(({ tier }) => tier === null);
  const labelOf = ({ model, arm, a, b }: ScoreContrast): string => `${model}, ${arm}: ${a} less ${b}`;
  const tiers = groupBy(
    report.scoreContrasts.filter(({ tier }) => tier !== null),
    (one) => keyOf(labelOf(one), one.metric),
  );
  const rows = [...groupBy(overall, labelOf)].flatMap(([label, scored]) => [
    label,
    ...scored.flatMap((one) => contrastRows(one, tiers.get(keyOf(label, one.metric)) ?? [])),
  ]);
  const few = overall.filter(({ byScenario }) => byScenario).map(({ scenarios }) => scenarios);
  return section(
    "Scores between prompts",
    { header: ["", "difference [95%]", "Cliff's delta", "p (Holm)", ""], rows, align: "lrrr" },
    ...(few.length > 0 ? [aside(tooFewScenarios(Math.max(...few)))] : []),
  );
}

export function tooFewScenarios(scenarios: number): string {
  const least = String(Math.min(1, 2 ** (1 - scenarios)));
  return (
    `${count(scenarios, "scenario")} can never give p below ${least}; it takes ${fewestDiffering(1)} to get below 0.05. ` +
    "An interval beside one scenario, or a tier of one, is over its own samples and speaks of it alone."
  );
}

export function lists(report: Report, most: number): Part[] {
  return distinct(report.groups.flatMap((group) => Object.keys(group.lists))).flatMap((list) => {
    const rows = perGroup(report, (group) => {
      const items = Object.hasOwn(group.lists, list) ? (group.lists[list] ?? []) : [];
      const shown = items
        .slice(0, most)
        .map(({ scenario, name, count }) => [String(count), `${scenario}: ${name.slice(0, 200)}`]);
      return items.length > most
        ? [...shown, ["", `and ${items.length - most} more; --format json has them all`]]
        : shown;
    });
    return section(list.charAt(0).toUpperCase() + list.slice(1).replaceAll("-", " "), {
      header: ["", "trials", ""],
      rows,
      align: "lr",
    });
  });
}

/** A tier of one scenario takes that scenario's interval. One of a few scenarios has none worth reading. */
function contrastRows(overall: ScoreContrast, tiers: readonly ScoreContrast[]): Cell[][] {
  const onlyOf = ({ byScenario }: ScoreContrast) => (byScenario?.length === 1 ? byScenario[0] : undefined);
  const alone = new Set(tiers.map((tier) => onlyOf(tier)?.scenario));
  return [
    [
      overall.metric.replace(/^score:/, ""),
      differenceText(overall, "scores"),
      decimal(overall.cliffsDelta),
      pValue(overall.pAdjusted),
      overall.result,
    ],
    ...tiers.map((tier) => {
      const shown = onlyOf(tier) ?? (tier.byScenario ? { ...tier, low: null } : tier);
      return [`  tier ${tier.tier}`, differenceText(shown, "scores"), decimal(tier.cliffsDelta)];
    }),
    ...(overall.byScenario ?? [])
      .filter(({ scenario, low }) => low !== null && !alone.has(scenario))
      .map((one) => [`  ${one.scenario}`, differenceText(one, "scores")]),
  ];
}
