import { CATEGORIES, CATEGORY_ORDER, type Category } from "../analysis/categories.js";
import { type GroupName, isTrap, passesAtLaterMatch } from "../analysis/groups.js";
import { lostBeforeRetries, silentlyMisapplied, wonBack } from "../analysis/losses.js";
import { changedHarness } from "../analysis/notes.js";
import type { Report } from "../analysis/report.js";
import type { TrialRow } from "../analysis/rows.js";

/** The trials that a count stands for. In the page these are the filters, and the count is a link that sets them. */
export interface Selection extends Partial<GroupName> {
  show?: Subset;
  /** These two are of the trial's `loss`. */
  blame?: string;
  cause?: string;
}

export type Subset = Category | keyof typeof FURTHER_SUBSETS;

export function selection({ model, arm, prompt }: GroupName, more: Selection = {}): Selection {
  return { model, arm, prompt, ...more };
}

/** The subsets that each trial of a report is in. */
export function subsetsIn({ repairs }: Report): (row: TrialRow) => Subset[] {
  const repair = {
    gained: new Set(repairs.flatMap(({ gained }) => gained)),
    harmed: new Set(repairs.flatMap(({ harmed }) => harmed)),
  };
  const further = Object.entries(FURTHER_SUBSETS) as [Subset, FurtherSubset][];
  return (row) => [row.category, ...further.filter(([, { holds }]) => holds(row, repair)).map(([name]) => name)];
}

interface FurtherSubset {
  label: string;
  holds(row: TrialRow, repair: Record<"gained" | "harmed", Set<string>>): boolean;
}

const FURTHER_SUBSETS = {
  "lost-first": { label: "right code lost before retries", holds: lostBeforeRetries },
  "won-back": { label: "right code lost, then passed on a retry", holds: wonBack },
  "later-match": { label: "right code lost at an ambiguous match", holds: passesAtLaterMatch },
  "retry-gained": {
    label: "passed on a retry",
    holds: ({ verdict, firstVerdict }) => verdict === "pass" && firstVerdict !== "pass",
  },
  "retry-lost": {
    label: "broken by a retry",
    holds: ({ verdict, firstVerdict }) => firstVerdict === "pass" && verdict !== "pass" && verdict !== "error",
  },
  silent: { label: "misapplied silently", holds: silentlyMisapplied },
  "repair-gained": { label: "gained by the repair", holds: ({ id }, { gained }) => gained.has(id) },
  "repair-harmed": { label: "harmed by the repair", holds: ({ id }, { harmed }) => harmed.has(id) },
  trap: { label: "holds a trap for Aider", holds: isTrap },
  "out-of-scope": { label: "changed what is out of scope", holds: ({ outOfScope }) => outOfScope.length > 0 },
  harness: { label: "changed what runs the tests", holds: changedHarness },
  flaky: { label: "met a flaky test", holds: ({ flaky = [] }) => flaky.length > 0 },
  disagrees: { label: "disagrees with the recorded outcome", holds: ({ agreement }) => agreement?.agrees === false },
} satisfies Record<string, FurtherSubset>;

/** Each subset in the words of the tables, in the order of the filter's list. */
export const SUBSET_LABELS = Object.fromEntries([
  ...CATEGORY_ORDER.map((name) => [name, name === "lost" ? "right code lost after retries" : CATEGORIES[name].label]),
  ...Object.entries(FURTHER_SUBSETS).map(([name, { label }]) => [name, label]),
]) as Readonly<Record<Subset, string>>;

export const BLAME_LABELS = { aider: "Aider", model: "model", unknown: "not recorded" } as const;
