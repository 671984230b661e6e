import { compact, dollars, duration, NONE, percent, rateValue, shortList } from "../../analysis/figures.js";
import { distinct, groupBy } from "../../analysis/grouping.js";
import type { Group } from "../../analysis/groups.js";
import type { Rate } from "../../analysis/rate.js";
import type { Report } from "../../analysis/report.js";
import { EFFECTS, wordsOf } from "../../schema/vocabulary.js";
import { aside, countCell, type Part, section } from "../parts.js";
import { lists, scoreContrasts, scores, tables } from "./scores.js";
import { modelHeading, perGroup } from "./summary.js";

/** All that follows the headline. A section with nothing to say is left out, and a list ends after `most` items. */
export function details(report: Report, most = 12): Part[][] {
  const sections = [effects, tables, scores, scoreContrasts, lists, checks, samples, byTier, byTag];
  return [...sections, outOfScope, identical, failedByAll, usage, served]
    .map((make) => make(report, most))
    .filter((parts) => parts.length > 0);
}

function effects(report: Report): Part[] {
  const words = wordsOf(EFFECTS).filter((word) => report.groups.some(({ delivery }) => delivery.effects[word]));
  const rows = perGroup(report, ({ delivery }) =>
    Object.keys(delivery.effects).length > 0 ? [words.map((word) => countCell(delivery.effects[word] ?? 0))] : [],
  );
  return section("What Aider did with each reply", { header: ["", ...words], rows, align: "lrrrrrrr" });
}

function checks(report: Report): Part[] {
  const tags = distinct(report.groups.flatMap((group) => Object.keys(group.checksByTag))).filter(
    (tag) => !tag.includes(":"),
  );
  const share = ({ passed, total } = { passed: 0, total: 0 }): string => percent(total > 0 ? passed / total : null);
  const rows = perGroup(report, (group) => [
    [
      share(group.checks),
      ...tags.map((tag) => share(own(group.checksByTag, tag))),
      `${group.scenarios.always} of ${group.passRate.scenarios}`,
    ],
  ]);
  const header = ["", "all checks", ...tags, "scenarios fully passed"];
  return section("Checks passed", { header, rows, align: `l${"r".repeat(header.length)}` });
}

function samples(report: Report): Part[] {
  const k = Math.max(...report.groups.map(({ passAtK }) => passAtK.length));
  const rows = perGroup(report, ({ spread: { rates, sd }, scenarios, passAtK }) => {
    if (sd === null) return [];
    const { any, all } = passAtK[k - 1] ?? { any: null, all: null };
    const range = `${percent(Math.min(...rates))} to ${percent(Math.max(...rates))}`;
    return [[range, (sd * 100).toFixed(1), String(scenarios.sometimes), percent(any), percent(all)]];
  });
  const header = ["", "pass rate by sample", "SD in points", "mixed scenarios", `pass@${k}`, `all ${k} pass`];
  const short = report.groups.some(({ passAtK }) => passAtK[k - 1]?.scenarios !== passAtK[0]?.scenarios);
  const after = short ? [aside(`The last two columns leave out scenarios with fewer than ${k} results.`)] : [];
  return section("Spread between samples", { header, rows, align: "lrrrrr" }, ...after);
}

function byTier(report: Report): Part[] {
  return sliced(
    report,
    "Pass rate by tier",
    (group) => group.byTier,
    (tier) => `tier ${tier}`,
  );
}

function byTag(report: Report): Part[] {
  return sliced(
    report,
    "Pass rate by tag",
    (group) => group.byTag,
    (tag) => tag,
  );
}

function sliced(
  report: Report,
  title: string,
  of: (group: Group) => Record<string, Rate>,
  label: (key: string) => string,
): Part[] {
  const arms = distinct(report.groups.map((group) => group.arm));
  const keysOf = (groups: readonly Group[]): string[] =>
    distinct(groups.flatMap((group) => Object.keys(of(group)))).sort();
  if (keysOf(report.groups).length < 2) return [];
  const rows = [...groupBy(report.groups, (group) => modelHeading(report, group))].flatMap(([heading, groups]) => [
    heading,
    ...keysOf(groups).map((key) => {
      const rates = arms.map(
        (arm) => groups.flatMap((group) => (group.arm === arm ? (own(of(group), key) ?? []) : []))[0],
      );
      const scenarios = Math.max(...rates.map((rate) => rate?.scenarios ?? 0));
      return [label(key), String(scenarios), ...rates.map((rate) => (rate ? rateValue(rate) : NONE))];
    }),
  ]);
  return section(title, { header: ["", "scenarios", ...arms], rows, align: `lr${"r".repeat(arms.length)}` });
}

function outOfScope(report: Report): Part[] {
  const rows = perGroup(report, ({ outOfScope: { trials, changes } }) =>
    trials > 0
      ? [
          [
            String(trials),
            shortList(
              changes.map(({ name, count }) => `${name} (${count})`),
              5,
            ),
          ],
        ]
      : [],
  );
  return section("Changes out of scope", { header: ["", "trials", "changed"], rows, align: "lr" });
}

function identical(report: Report): Part[] {
  const rows = [...groupBy(report.identicalOutputs, ({ model }) => model)].flatMap(([model, results]) => [
    model,
    ...results.map(({ arm, prompts, identical, pairs }) => [arm, prompts.join(" and "), `${identical} of ${pairs}`]),
  ]);
  return section("Byte-identical outputs across prompts", { header: ["", "prompts", "identical"], rows, align: "llr" });
}

function failedByAll(report: Report, most: number): Part[] {
  const rows = report.failedByAll
    .slice(0, most)
    .map(({ scenario, verdicts }) => [scenario, verdicts.map(({ name, count }) => `${name} ${count}`).join(", ")]);
  const more = report.failedByAll.length - most;
  const after = more > 0 ? [aside(`And ${more} more; --format json has them all.`)] : [];
  return section("Scenarios that every model fails", { header: ["", "verdicts"], rows }, ...after);
}

function usage(report: Report): Part[] {
  const rows = perGroup(report, ({ usage: all, usageByRole, ms, trials }) => {
    const roles = usageByRole.architect ? Object.entries(usageByRole) : [];
    return [
      [compact(all.input), compact(all.output), dollars(all.cost), duration(ms / trials), ""],
      ...roles.map(([role, { input, output, cost }]) => [
        compact(input),
        compact(output),
        dollars(cost),
        "",
        `as ${role}`,
      ]),
    ];
  });
  return section("Tokens, cost and time", {
    header: ["", "tokens in", "tokens out", "cost", "time a trial", ""],
    rows,
    align: "lrrrr",
  });
}

/** Only what the names of the model and the arm do not already tell. */
function served(report: Report): Part[] {
  const rows = perGroup(report, ({ model, scripted, arm, editFormats, servedModels }) => {
    const chosen = editFormats.some((format) => format !== "raw" && arm !== `aider:${format}`);
    const renamed = !scripted && servedModels.some((name) => name !== model && !model.endsWith(`/${name}`));
    return chosen || renamed ? [[editFormats.join(", "), shortList(servedModels, 4) || NONE]] : [];
  });
  return section("Edit formats and models in use", { header: ["", "edit format", "the server answered as"], rows });
}

/** Tags are the user's words, and may be `constructor`. */
function own<Value>(record: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
