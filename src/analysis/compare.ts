import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import { isBaseline } from "../schema/job.js";
import { JSON_VERSION, type RunSource } from "../schema/run.js";
import type { TrialFilters } from "../store/select.js";
import { type Contrast, contrasts, type Question } from "./contrast.js";
import { distinct, groupBy, keyOf, pairsOf } from "./grouping.js";
import { FIRST, findMetric, PASS } from "./metrics.js";
import type { Pooled } from "./pairs.js";
import { type SettingDifference, settingDifferences } from "./settings.js";
import { type RunRow, type SharedTrials, sharedTrials } from "./shared-trials.js";

export const DIMENSIONS = ["arm", "model", "prompt", "run"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export interface CompareOptions extends TrialFilters {
  /** By default, runs if there are several, or else the first dimension that has more than one value. */
  by?: Dimension;
  metric?: string;
  /** Compare each of the others with this one. Without it, every pair is compared. */
  baseline?: string;
  /** Average over these in place of keeping them apart. Arms are never pooled. */
  pool?: Pooled[];
}

export interface Comparison {
  formatVersion: number;
  by: Dimension;
  runs: string[];
  unfinished: SharedTrials["unfinished"];
  /** What each metric in use measures. */
  metrics: Record<string, string>;
  notes: string[];
  contrasts: NamedContrast[];
}

/** `a` less `b`, where `b` is the baseline or the one that came first. */
export type NamedContrast = Sides & Contrast;

interface Sides {
  a: string;
  b: string;
  /** What both sides share. */
  within: Partial<Record<Dimension, string>>;
  /** The settings of their requests that differ. */
  settings: SettingDifference[];
}

export function compareRuns(runs: readonly RunSource[], options: CompareOptions = {}): Comparison {
  const shared = sharedTrials(runs, options);
  const { rows, names } = shared;
  const by = options.by ?? (runs.length > 1 ? "run" : (firstVarying(rows, DIMENSIONS) ?? "arm"));
  const pooled = options.pool ?? [];
  const isPooled = (dimension: Dimension): boolean => pooled.some((one) => one === dimension);
  if (isPooled(by)) throw new UserError(`--pool ${by} would merge what --by ${by} compares.`);

  const sides = sidesOf(by, shared);
  const baseline = options.baseline === undefined ? undefined : findBaseline(options.baseline, sides, by, runs);
  const pairs = baseline === undefined ? pairsOf(sides) : againstBaseline(sides, baseline);
  const apart = (["model", "arm", "prompt"] as const).filter((dimension) => dimension !== by && !isPooled(dimension));
  const questions = questionsOf(shared, by, apart, pairs, options.metric);
  if (questions.length === 0) {
    const varying = firstVarying(rows, apart);
    const fix = varying ? ` Try --by ${varying}.` : "";
    throw new UserError(`No two ${by}s have trials of the same ${apart.join(", ")} and scenario.${fix}`);
  }
  return {
    formatVersion: JSON_VERSION,
    by,
    runs: names,
    unfinished: shared.unfinished,
    metrics: Object.fromEntries(questions.map(({ metric }) => [metric.name, metric.meaning])),
    notes: [...shared.notes, ...noteOnUnused(rows, questions)],
    contrasts: contrasts(questions, pooled),
  };
}

/** The names to compare. Baseline arms come first, so that each other arm is set against them. */
function sidesOf(by: Dimension, { rows, names }: SharedTrials): string[] {
  const ordered = by === "arm" ? [...rows.filter(isBaseline), ...rows] : rows;
  const sides = by === "run" ? names : distinct(ordered.map((row) => row[by]));
  if (sides.length > 1) return sides;
  const varying = firstVarying(rows, DIMENSIONS);
  const found = sides[0] ? `the only one is ${sides[0]}` : "no trial is left";
  const fix = varying ? `Try --by ${varying}.` : "Name a second run, or make one with more arms, models or prompts.";
  throw new UserError(`There is nothing to compare by ${by}: ${found}. ${fix}`);
}

/** One question for each pair of sides, within each combination of what is kept apart. */
function questionsOf(
  { rows, settingsOf }: SharedTrials,
  by: Dimension,
  apart: readonly Dimension[],
  pairs: readonly [string, string][],
  metricName: string | undefined,
): Question<Sides>[] {
  const chosenMetric = metricName === undefined ? undefined : findMetric(metricName, rows);
  // Two runs may give one name to a baseline and to an Aider arm. Those are not the same arm.
  const combinations = groupBy(rows, (row) =>
    keyOf(...apart.map((dimension) => row[dimension]), String(by !== "arm" && isBaseline(row))),
  );
  const questions: Question<Sides>[] = [];
  for (const alike of combinations.values()) {
    const within = Object.fromEntries(apart.map((dimension) => [dimension, alike[0]?.[dimension]]));
    const bySide = groupBy(alike, (row) => row[by]);
    for (const [nameOfA, nameOfB] of pairs) {
      const a = bySide.get(nameOfA);
      const b = bySide.get(nameOfB);
      if (!a || !b) continue;
      // A baseline has no retries, so against it only first replies are a fair match.
      const metric = chosenMetric ?? (a.some(isBaseline) === b.some(isBaseline) ? PASS : FIRST);
      const settings = settingDifferences(settingsOf(a), settingsOf(b));
      questions.push({ label: { a: nameOfA, b: nameOfB, within, settings }, metric, a, b });
    }
  }
  return questions;
}

function againstBaseline(sides: readonly string[], baseline: string): [string, string][] {
  return sides.filter((side) => side !== baseline).map((side) => [side, baseline]);
}

/** A run can also be named by the end of its folder's path. */
function findBaseline(name: string, sides: readonly string[], by: Dimension, runs: readonly RunSource[]): string {
  if (sides.includes(name)) return name;
  const folder = name.replace(/^\.\/|\/+$/g, "");
  const byFolder = by === "run" ? sides.filter((_, index) => `/${runs[index]?.folder}`.endsWith(`/${folder}`)) : [];
  if (byFolder.length === 1 && byFolder[0]) return byFolder[0];
  throw new UserError(
    `--baseline names no ${by} here: ${name}.${didYouMean(name, sides)} Choose from ${sides.join(", ")}.`,
  );
}

function firstVarying(rows: readonly RunRow[], dimensions: readonly Dimension[]): Dimension | undefined {
  return dimensions.find((dimension) => distinct(rows.map((row) => row[dimension])).length > 1);
}

function noteOnUnused(rows: readonly RunRow[], questions: readonly Question<Sides>[]): string[] {
  const used = new Set(questions.flatMap(({ a, b }) => [...a, ...b]));
  const unused = distinct(rows.filter((row) => !used.has(row)).map((row) => `${row.model} ${row.arm} ${row.prompt}`));
  return unused.length > 0 ? [`Left out, having no counterpart: ${unused.join("; ")}.`] : [];
}
