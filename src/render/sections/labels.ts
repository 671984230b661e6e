import { groupBy } from "../../analysis/grouping.js";
import type { Group, GroupName } from "../../analysis/groups.js";
import type { Report } from "../../analysis/report.js";
import { count } from "../../base/plain-text.js";
import { modelLabel } from "../figures.js";
import type { Cell, Table } from "../parts.js";

export function describeRun({ run, imported }: Report): string {
  const samples = `${imported && run.samples > 1 ? "up to " : ""}${count(run.samples, "sample")} each`;
  const size = `${count(run.finished, "trial")}, ${count(run.scenarios, "scenario")}, ${samples}`;
  return run.versions.aider ? `${size}, Aider ${run.versions.aider}` : size;
}

/** The rows of each group, led by its arm, under a heading for each model and, with several, each prompt. */
export function rowsByGroup(report: Report, rowsOf: (group: Group) => Cell[][]): Table["rows"] {
  return [...groupsByHeading(report)].flatMap(([heading, groups]) => {
    const rows = groups.flatMap((group) => rowsOf(group).map((row, index) => [index === 0 ? group.arm : "", ...row]));
    return rows.length > 0 ? [heading, ...rows] : [];
  });
}

export function groupsByHeading(report: Report): Map<string, Group[]> {
  return groupBy(report.groups, (group) => modelHeading(report, group));
}

export function modelHeading(report: Report, { model, prompt }: Omit<GroupName, "arm">): string {
  return modelName(report, model) + (hasPrompts(report) ? `, prompt ${prompt}` : "");
}

export function modelName({ groups }: Report, model: string): string {
  return modelLabel({ model, scripted: groups.some((group) => group.model === model && group.scripted) });
}

export function groupLabel(report: Report, group: GroupName): string {
  return `${modelHeading(report, group)} in ${group.arm}`;
}

export function hasPrompts({ groups }: Report): boolean {
  return groups.some(({ prompt }) => prompt !== groups[0]?.prompt);
}
