import { modelLabel, rateText } from "../../analysis/figures.js";
import { distinct, groupBy } from "../../analysis/grouping.js";
import type { Group } from "../../analysis/groups.js";
import type { Report } from "../../analysis/report.js";
import { count } from "../../base/plain-text.js";
import { VERDICTS, wordsOf } from "../../schema/vocabulary.js";
import { aside, type Cell, countCell, type Part, section, type Table, verdictTone } from "../parts.js";

export function describeRun({ run }: Report): string {
  const aider = run.versions.aider ? `, Aider ${run.versions.aider}` : "";
  return `${count(run.finished, "trial")}, ${count(run.scenarios, "scenario")}, ${count(run.samples, "sample")} each${aider}`;
}

/** How many passed, how many were right code lost to the edit format, and how many were wrong code. */
export function summary(report: Report): Part[] {
  if (report.groups.length === 0) return [{ kind: "text", text: "There are no trials to report." }];
  const rows = perGroup(report, ({ trials, verdicts, passRate }) => [
    [
      String(trials),
      countCell(verdicts.pass, "good"),
      countCell(verdicts.format, "lost"),
      countCell(verdicts.logic + verdicts.both, "bad"),
      countCell(verdicts.truncated + verdicts["no-edit"] + verdicts.undetermined),
      countCell(verdicts.error),
      rateText(passRate),
    ],
  ]);
  const header = [
    "",
    "trials",
    "passed",
    "right code\nlost",
    "wrong\ncode",
    "other",
    "error",
    "pass rate\n[95% interval]",
  ];
  return [{ kind: "table", header, rows, align: "lrrrrrrr" }, ...alternatives(report)];
}

/** The format says that a block means its first match, so these are lost in a weaker sense, and counted apart. */
export function alternatives(report: Report): Part[] {
  const counts = report.groups
    .filter((group) => group.formatByAlternative > 0)
    .map((group) => `${group.formatByAlternative} for ${group.model} in ${armLabel(report, group)}`);
  const text = "Of the right code lost, some passes only at a later match of an ambiguous block";
  return counts.length > 0 ? [aside(`${text}: ${counts.join("; ")}.`)] : [];
}

export function verdicts(report: Report): Part[] {
  const words = wordsOf(VERDICTS).filter((word) => report.groups.some((group) => group.verdicts[word] > 0));
  const rows = perGroup(report, (group) => [words.map((word) => countCell(group.verdicts[word], verdictTone(word)))]);
  return section(
    "Verdicts",
    { header: ["", ...words], rows, align: `l${"r".repeat(words.length)}` },
    aside(
      "Right code lost is format. Wrong code is logic, and both, where an edit was lost as well. Other is truncated, no-edit and undetermined.",
    ),
  );
}

/** The rows of each group, led by its arm, under a heading for each model and, with several, each prompt. */
export function perGroup(report: Report, rowsOf: (group: Group) => Cell[][]): Table["rows"] {
  return [...groupBy(report.groups, (group) => modelHeading(report, group))].flatMap(([heading, groups]) => {
    const rows = groups.flatMap((group) => rowsOf(group).map((row, index) => [index === 0 ? group.arm : "", ...row]));
    return rows.length > 0 ? [heading, ...rows] : [];
  });
}

export function modelHeading(report: Report, group: Pick<Group, "model" | "scripted" | "prompt">): string {
  return modelLabel(group) + (hasPrompts(report) ? `, prompt ${group.prompt}` : "");
}

export function hasPrompts(report: Report): boolean {
  return distinct(report.groups.map((group) => group.prompt)).length > 1;
}

function armLabel(report: Report, { arm, prompt }: Group): string {
  return hasPrompts(report) ? `${arm} with ${prompt}` : arm;
}
