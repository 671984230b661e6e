import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import { JSON_VERSION, type Run } from "../schema/run.js";
import type { TrialFilters } from "../store/select.js";
import { type Contrast, contrasts, type Question } from "./contrast.js";
import { distinct, groupBy, keyOf, pairsOf } from "./grouping.js";
import { FIRST, findMetric, PASS } from "./metrics.js";
import { type RunRow, sharedTrials } from "./shared-trials.js";

export const DIMENSIONS = ["arm", "model", "prompt", "run"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export interface CompareOptions extends TrialFilters {
  /** By default, runs if there are several, or else the first dimension that has more than one value. */
  by?: Dimension;
  metric?: string;
  /** Compare each of the others with this one. Without it, every pair is compared. */
  baseline?: string;
  /** Average over these in place of keeping them apart. Arms are never pooled. */
  pool?: ("model" | "prompt")[];
}

/** `a` less `b`, where `b` is the baseline or the one that came first. `within` is what both sides share. */
export type NamedContrast = { a: string; b: string; within: Partial<Record<Dimension, string>> } & Contrast;

export interface Comparison {
  formatVersion: number;
  by: Dimension;
  runs: string[];
  /** What each metric in use measures. */
  metrics: Record<string, string>;
  notes: string[];
  contrasts: NamedContrast[];
}

export function compareRuns(runs: readonly Run[], options: CompareOptions = {}): Comparison {
  const { rows, names, notes } = sharedTrials(runs, options);
  const valuesOf = (dimension: Dimension): string[] => distinct(rows.map((row) => row[dimension]));
  const by = options.by ?? (runs.length > 1 ? "run" : (DIMENSIONS.find((one) => valuesOf(one).length > 1) ?? "arm"));
  const pool = options.pool ?? [];
  if (pool.some((pooled) => pooled === by)) throw new UserError(`--pool ${by} would merge what --by ${by} compares.`);
  const sides = by === "run" ? names : rawFirst(valuesOf(by), by, rows);
  if (sides.length < 2) {
    const other = DIMENSIONS.find((one) => valuesOf(one).length > 1);
    const fix = other ? `Try --by ${other}.` : "Name a second run, or make one with more arms, models or prompts.";
    throw new UserError(
      `There is nothing to compare by ${by}: ${sides[0] ? `the only one is ${sides[0]}` : "no trial is left"}. ${fix}`,
    );
  }
  const baseline = options.baseline === undefined ? undefined : findBaseline(options.baseline, sides, by, runs);
  const pairs =
    baseline === undefined
      ? pairsOf(sides)
      : sides.filter((side) => side !== baseline).map((side) => [side, baseline] as const);
  const chosen = options.metric === undefined ? undefined : findMetric(options.metric, rows);
  const apart = (["model", "arm", "prompt"] as const).filter(
    (one) => one !== by && !pool.some((pooled) => pooled === one),
  );

  const questions: Question<Pick<NamedContrast, "a" | "b" | "within">>[] = [];
  // Two runs may give one name to a raw arm and to an Aider arm.
  const strata = groupBy(rows, (row) => keyOf(...apart.map((one) => row[one]), by === "arm" ? "" : row.tool));
  for (const stratum of strata.values()) {
    const within = Object.fromEntries(apart.map((one) => [one, stratum[0]?.[one]]));
    const bySide = groupBy(stratum, (row) => row[by]);
    for (const [nameA, nameB] of pairs) {
      const a = bySide.get(nameA);
      const b = bySide.get(nameB);
      if (!a || !b) continue;
      const metric = chosen ?? (a[0]?.tool === b[0]?.tool ? PASS : FIRST);
      questions.push({ label: { a: nameA, b: nameB, within }, metric, a, b });
    }
  }
  if (questions.length === 0) {
    const differing = apart.find((one) => valuesOf(one).length > 1);
    throw new UserError(
      `No two ${by}s have trials of the same ${apart.join(", ")} and scenario.${differing ? ` Try --by ${differing}.` : ""}`,
    );
  }
  const used = new Set(questions.flatMap(({ a, b }) => [...a, ...b]));
  const unused = distinct(rows.filter((row) => !used.has(row)).map((row) => `${row.model} ${row.arm} ${row.prompt}`));
  return {
    formatVersion: JSON_VERSION,
    by,
    runs: names,
    metrics: Object.fromEntries(questions.map(({ metric }) => [metric.name, metric.meaning])),
    notes: unused.length > 0 ? [...notes, `Left out, having no counterpart: ${unused.join("; ")}.`] : notes,
    contrasts: contrasts(questions, pool),
  };
}

/** Why `--fail-on-regression` fails, a sentence each. A contrast with no data fails it: it might hide anything. */
export function regressions({ contrasts: all }: Comparison): string[] {
  return all.flatMap(({ a, b, within, metric, scenarios, result }) => {
    const where = `(${Object.values(within).join(", ")})`;
    if (scenarios === 0) return [`${a} and ${b} have no scenario with a result for both ${where}.`];
    return result === "lower" ? [`${a} is conclusively lower than ${b} on ${metric} ${where}.`] : [];
  });
}

function rawFirst(names: readonly string[], by: Dimension, rows: readonly RunRow[]): string[] {
  const raw = by === "arm" ? rows.filter((row) => row.tool === "raw").map((row) => row.arm) : [];
  return distinct([...raw, ...names]);
}

function findBaseline(name: string, sides: readonly string[], by: Dimension, runs: readonly Run[]): string {
  if (sides.includes(name)) return name;
  const folder = name.replace(/^\.\/|\/+$/g, "");
  const byFolder = by === "run" ? sides.filter((_, at) => `/${runs[at]?.folder}`.endsWith(`/${folder}`)) : [];
  if (byFolder.length === 1 && byFolder[0]) return byFolder[0];
  throw new UserError(
    `--baseline names no ${by} here: ${name}.${didYouMean(name, sides)} Choose from ${sides.join(", ")}.`,
  );
}
