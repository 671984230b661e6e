import { CATEGORIES, CATEGORY_ORDER, type Category } from "../../analysis/categories.js";
import { programName } from "../../analysis/command-line.js";
import { groupBy } from "../../analysis/grouping.js";
import { type GroupName, groupKey } from "../../analysis/groups.js";
import type { Report } from "../../analysis/report.js";
import type { TrialRow } from "../../analysis/rows.js";
import { modelHeading } from "../sections/labels.js";
import { type Subset, subsetsIn } from "../selections.js";
import { MARKS } from "./marks.js";

/** What the browser needs to draw and filter the grid. It is read when the page opens. */
export interface PageIndex {
  run: string;
  /** How a command starts. */
  program: string;
  categories: Record<Category, { label: string; mark: string }>;
  groups: (GroupName & { heading: string })[];
  scenarios: { id: string; tags: string[] }[];
  /** In the order of the grid: by scenario, then by group, then by sample. */
  trials: IndexedTrial[];
}

/** `scenario` and `group` are places in the index's lists. */
export interface IndexedTrial {
  id: string;
  scenario: number;
  group: number;
  sample: number;
  category: Category;
  subsets: Subset[];
  /** Of its loss, if it has one. */
  blame?: string;
  causes?: string[];
}

export function pageIndex(report: Report): PageIndex {
  const groupPlaces = new Map(report.groups.map((group, place) => [groupKey(group), place]));
  const scenarios = [...groupBy(report.trials, (row) => row.scenario)];
  const subsetsOf = subsetsIn(report);
  const indexed = (row: TrialRow, scenario: number): IndexedTrial => ({
    id: row.id,
    scenario,
    group: groupPlaces.get(groupKey(row)) ?? 0,
    sample: row.sample,
    category: row.category,
    subsets: subsetsOf(row),
    blame: row.loss && (row.loss.blame ?? "unknown"),
    causes: row.loss?.causes,
  });
  const categories = CATEGORY_ORDER.map((name) => [name, { label: CATEGORIES[name].label, mark: MARKS[name] }]);
  return {
    run: report.run.name,
    program: programName(),
    categories: Object.fromEntries(categories),
    groups: report.groups.map(({ model, arm, prompt }) => ({
      model,
      arm,
      prompt,
      heading: modelHeading(report, { model, prompt }),
    })),
    scenarios: scenarios.map(([id, [row]]) => ({ id, tags: row?.tags ?? [] })),
    trials: scenarios.flatMap(([, rows], place) =>
      rows.map((row) => indexed(row, place)).sort((a, b) => a.group - b.group || a.sample - b.sample),
    ),
  };
}
