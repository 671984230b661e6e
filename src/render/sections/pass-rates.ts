import { distinct, lookUp, shortList } from "../../analysis/grouping.js";
import type { Group } from "../../analysis/groups.js";
import type { Rate } from "../../analysis/rate.js";
import type { Report } from "../../analysis/report.js";
import type { Tally } from "../../schema/outcome.js";
import { NONE, percent, percentRange, rateText, rateValue } from "../figures.js";
import { aside, figuresAfter, type Part, section } from "../parts.js";
import { groupsByHeading, rowsByGroup } from "./labels.js";

// Sections that break the pass rate down: by check, by sample, and by kind of scenario.

export function checks(report: Report): Part[] {
  const allTags = distinct(report.groups.flatMap((group) => Object.keys(group.checksByTag)));
  const tags = allTags.filter((tag) => !tag.includes(":"));
  const rows = rowsByGroup(report, (group) => [
    [
      checksShare(group.checks, group),
      ...tags.map((tag) => checksShare(lookUp(group.checksByTag, tag), group)),
      `${group.scenarios.always} of ${group.passRate.scenarios}`,
    ],
  ]);
  const header = ["", "all checks", ...tags, "scenarios fully passed"];
  return section("Checks passed", { header, rows, align: figuresAfter(1, header) });
}

export function samples(report: Report): Part[] {
  const k = Math.max(...report.groups.map(({ passAtK }) => passAtK.length));
  const rows = rowsByGroup(report, ({ spread, scenarios, passAtK, passRate }) => {
    if (spread.sd === null || passRate.value === null) return [];
    const chances = passAtK[k - 1];
    return [
      [
        `${percent(Math.min(...spread.rates))} to ${percent(Math.max(...spread.upTo))}`,
        (spread.sd * 100).toFixed(1),
        String(scenarios.sometimes),
        chances ? percentRange(chances.any, chances.anyUpTo) : NONE,
        chances ? percentRange(chances.all, chances.allUpTo) : NONE,
      ],
    ];
  });
  const header = ["", "pass rate by sample", "SD in points", "mixed scenarios", `pass@${k}`, `all ${k} pass`];
  const someHaveFewer = report.groups.some(({ passAtK }) => passAtK[k - 1]?.scenarios !== passAtK[0]?.scenarios);
  const after = someHaveFewer ? [aside(`The last two columns leave out scenarios with fewer than ${k} trials.`)] : [];
  return section("Spread between samples", { header, rows, align: figuresAfter(1, header) }, ...after);
}

export function withoutTraps(report: Report, most: number): Part[] {
  const rows = rowsByGroup(report, (group) =>
    group.withoutTraps ? [[rateText(group.passRate), rateText(group.withoutTraps)]] : [],
  );
  return section(
    "Pass rate with and without the traps for Aider",
    { header: ["", "all scenarios", "without the traps"], rows, align: "lrr" },
    aside(`The traps are in ${shortList(report.traps, most)}.`),
  );
}

export function byTier(report: Report): Part[] {
  return breakdown(report, "Pass rate by tier", "tier ", (group) => group.byTier);
}

export function byTag(report: Report): Part[] {
  return breakdown(report, "Pass rate by tag", "", (group) => group.byTag);
}

/** A trial in error ran no checks. It is taken to have as many as the others, all failing or all passing. */
function checksShare(tally: Tally | undefined, { verdicts, trials }: Group): string {
  if (!tally?.total) return NONE;
  const inError = verdicts.error / trials;
  const least = (tally.passed / tally.total) * (1 - inError);
  return percentRange(least, least + inError);
}

/** A row for each key, and a column for each arm. */
function breakdown(
  report: Report,
  title: string,
  prefix: string,
  ratesOf: (group: Group) => Record<string, Rate>,
): Part[] {
  const keysOf = (groups: readonly Group[]): string[] =>
    distinct(groups.flatMap((group) => Object.keys(ratesOf(group)))).sort();
  if (keysOf(report.groups).length < 2) return [];
  const arms = distinct(report.groups.map((group) => group.arm));
  const rowOf = (key: string, groups: readonly Group[]): string[] => {
    const rates = arms.map((arm) => {
      const group = groups.find((one) => one.arm === arm);
      return group && lookUp(ratesOf(group), key);
    });
    const scenarios = Math.max(...rates.map((rate) => rate?.scenarios ?? 0));
    return [prefix + key, String(scenarios), ...rates.map((rate) => (rate ? rateValue(rate) : NONE))];
  };
  const rows = [...groupsByHeading(report)].flatMap(([heading, groups]) => [
    heading,
    ...keysOf(groups).map((key) => rowOf(key, groups)),
  ]);
  const header = ["", "scenarios", ...arms];
  return section(title, { header, rows, align: figuresAfter(1, header) });
}
