import { CATEGORY_ORDER, type Category } from "../../analysis/categories.js";
import { distinct } from "../../analysis/grouping.js";
import { TRAP_TAG } from "../../analysis/groups.js";
import type { Report } from "../../analysis/report.js";
import { VERDICTS, wordsOf } from "../../schema/vocabulary.js";
import { rateText } from "../figures.js";
import { aside, countCell, figuresAfter, type Part, section, type Tone, verdictTone } from "../parts.js";
import { SUBSET_LABELS } from "../selections.js";
import { rowsByGroup } from "./labels.js";

export const CATEGORY_TONES: Readonly<Partial<Record<Category, Tone>>> = { passed: "good", lost: "lost", wrong: "bad" };

/** How the trials of each model and arm ended. */
export function results(report: Report): Part[] {
  if (report.groups.length === 0) return [{ kind: "text", text: "There are no trials to report." }];
  const categories = categoriesShown(report);
  const rows = rowsByGroup(report, (group) => [
    [
      String(group.trials),
      ...categories.map((category) => countCell(group.categories[category], CATEGORY_TONES[category])),
      rateText(group.passRate),
    ],
  ]);
  const header = ["", "trials", ...categories.map((category) => SUBSET_LABELS[category]), "pass rate\n[95% interval]"];
  const remarks = [baselineRemark(report), rangeRemark(report), trapRemark(report)].filter((remark) => remark !== "");
  const table: Part = { kind: "table", header, rows, align: figuresAfter(1, header) };
  return remarks.length > 0 ? [table, aside(remarks.join("\n"))] : [table];
}

/** The three that a reader looks for, and every other that a trial ended in. */
export function categoriesShown({ groups }: Report): Category[] {
  return CATEGORY_ORDER.filter(
    (category) => category in CATEGORY_TONES || groups.some((group) => group.categories[category] > 0),
  );
}

export function baselineRemark({ groups }: Report): string {
  const names = distinct(groups.filter((group) => group.baseline).map((group) => group.arm));
  if (names.length === 0) return "";
  return (
    `${names.join(", ")}: the baseline, not a format that you can choose. The model is asked for plain code ` +
    "without Aider, and patchbench puts it in place."
  );
}

export function rangeRemark({ groups }: Report): string {
  const ranged = groups.some(({ passRate }) => passRate.value !== passRate.upTo);
  return ranged ? "A range such as 50-100% counts trials in error first as failures, then as passes." : "";
}

export function trapRemark({ traps, trials }: Report): string {
  if (traps.length === 0) return "";
  const scenarios = distinct(trials.map((row) => row.scenario)).length;
  const hold = traps.length === 1 ? "holds" : "hold";
  return (
    `${traps.length} of ${scenarios} scenarios ${hold} a trap for Aider on purpose (the tag ${TRAP_TAG}), such as a ` +
    "BOM or a line of =. That counts against the formats that match text."
  );
}

export function verdicts(report: Report): Part[] {
  const words = wordsOf(VERDICTS).filter((word) => report.groups.some((group) => group.verdicts[word] > 0));
  const rows = rowsByGroup(report, (group) => [
    words.map((word) => countCell(group.verdicts[word], verdictTone(word))),
  ]);
  const header = ["", ...words];
  return section(
    "Verdicts",
    { header, rows, align: figuresAfter(1, header) },
    aside("Right code lost is format. Wrong code is logic, or both where an edit was lost as well."),
  );
}
