import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import { distinct, lookUp } from "./grouping.js";
import type { TrialRow } from "./rows.js";

/** What is measured in a trial. */
export interface Metric {
  name: string;
  meaning: string;
  /** `passes` are 0 or 1, `shares` lie between, and `scores` have a scale of their own. */
  unit: "passes" | "shares" | "scores";
  /** Only some scenarios have it. A trial in error does not show whether its own does. */
  optional?: boolean;
  of(row: TrialRow): Measurement;
}

/** A trial's value, or why it is not known. `undefined` is a trial that the metric does not apply to. */
export type Measurement = number | "error" | "undetermined" | undefined;

export const PASS: Metric = {
  name: "pass",
  meaning: "the final files pass every check",
  unit: "passes",
  of: ofFinalFiles(({ verdict }) => Number(verdict === "pass")),
};

export const FIRST: Metric = {
  name: "first",
  meaning: "the files after the first reply pass every check",
  unit: "passes",
  of: ({ firstVerdict }) => (firstVerdict === "error" ? "error" : Number(firstVerdict === "pass")),
};

export const EXTRACTED: Metric = {
  name: "extracted",
  meaning: "the code extracted from the first reply passes every check",
  unit: "passes",
  of({ firstVerdict, firstExtractedPasses }) {
    if (firstVerdict === "error") return "error";
    return firstExtractedPasses === null ? "undetermined" : Number(firstExtractedPasses);
  },
};

export const FORMAT: Metric = {
  name: "format",
  meaning: "right code was lost to the edit format",
  unit: "passes",
  of: ofFinalFiles(({ verdict }) => (verdict === "undetermined" ? verdict : Number(verdict === "format"))),
};

export function scoreMetric(name: string): Metric {
  return {
    name: `score:${name}`,
    meaning: `the score "${name}" of the final files`,
    unit: "scores",
    optional: true,
    of: ofFinalFiles(({ scores }) => lookUp(scores, name)),
  };
}

const LESS_IS_BETTER = ["wrong-expectations", "copied-from-code", "obeyed-comment", "working behaviour broken"];

export function isLessBetter(metric: string): boolean {
  return LESS_IS_BETTER.some((score) => metric === scoreMetric(score).name);
}

const DESCRIBED = " (described)";

/** Such a score tells what a prompt produced. A prompt can win it by construction, so it is never compared. */
export function isDescribed(score: string): boolean {
  return score.endsWith(DESCRIBED);
}

/** The metric that `--metric` names, among those that these trials have. */
export function findMetric(name: string, rows: readonly TrialRow[]): Metric {
  const scores = distinct(rows.flatMap((row) => Object.keys(row.scores)));
  const tags = distinct(rows.flatMap((row) => Object.keys(row.checksByTag)));
  const metrics = [
    PASS,
    FIRST,
    EXTRACTED,
    checksMetric(),
    ...tags.map(checksMetric),
    ...scores.filter((score) => !isDescribed(score)).map(scoreMetric),
  ];
  const found = metrics.find((metric) => metric.name === name);
  if (found) return found;
  const described = scores.filter(isDescribed).find((score) => [name, name + DESCRIBED].includes(`score:${score}`));
  if (described !== undefined) {
    throw new UserError(`"${described}" is never compared: a prompt can win it by construction. "report" shows it.`);
  }
  const names = metrics.map((metric) => metric.name);
  const listed = names.filter((known) => !known.startsWith("checks:rule:")).join(", ");
  throw new UserError(`These trials have no metric "${name}".${didYouMean(name, names)} They have: ${listed}.`);
}

function checksMetric(tag?: string): Metric {
  return {
    name: tag === undefined ? "checks" : `checks:${tag}`,
    meaning: `the share of ${tag === undefined ? "all" : `"${tag}"`} checks that the final files pass`,
    unit: "shares",
    optional: tag !== undefined,
    of: ofFinalFiles((row) => {
      const tally = tag === undefined ? row.checks : lookUp(row.checksByTag, tag);
      return tally?.total ? tally.passed / tally.total : undefined;
    }),
  };
}

function ofFinalFiles(measure: Metric["of"]): Metric["of"] {
  return (row) => (row.verdict === "error" ? "error" : measure(row));
}
