import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import type { Tally } from "../schema/scoring.js";
import { distinct } from "./grouping.js";
import type { TrialRow } from "./rows.js";

/** What is measured in a trial. */
export interface Metric {
  name: string;
  meaning: string;
  /** `passes` are 0 or 1, `shares` lie between, and `scores` have a scale of their own. */
  unit: "passes" | "shares" | "scores";
  /** `undefined` keeps the trial out; `null` is a pass or a failure that cannot be told. */
  of(row: TrialRow): number | null | undefined;
}

export const PASS: Metric = {
  name: "pass",
  meaning: "the final files pass every check",
  unit: "passes",
  of: ofFinal(({ verdict }) => Number(verdict === "pass")),
};

export const FIRST: Metric = {
  name: "first",
  meaning: "the files after the first reply pass every check",
  unit: "passes",
  of: ({ firstVerdict }) => (firstVerdict === "error" ? undefined : Number(firstVerdict === "pass")),
};

export const EXTRACTED: Metric = {
  name: "extracted",
  meaning: "the code extracted from the first reply passes every check",
  unit: "passes",
  of({ firstVerdict, firstExtractedPasses }) {
    if (firstVerdict === "error") return undefined;
    return firstExtractedPasses === null ? null : Number(firstExtractedPasses);
  },
};

export const FORMAT: Metric = {
  name: "format",
  meaning: "right code was lost to the edit format",
  unit: "passes",
  of: ofFinal(({ verdict }) => Number(verdict === "format")),
};

export function scoreMetric(name: string): Metric {
  return {
    name: `score:${name}`,
    meaning: `the score "${name}" of the final files`,
    unit: "scores",
    of: ofFinal(({ scores }) => (Object.hasOwn(scores, name) ? scores[name] : undefined)),
  };
}

/** Such a score tells what a prompt produced. A prompt can win it by construction, so it is never compared. */
export function isDescribed(score: string): boolean {
  return score.endsWith(" (described)");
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
  const described = scores.find((score) =>
    [`score:${name.slice(6)}`, `${name} (described)`].includes(`score:${score}`),
  );
  if (described !== undefined && isDescribed(described)) {
    throw new UserError(`"${described}" is never compared: a prompt can win it by construction. "report" shows it.`);
  }
  const names = metrics.map((metric) => metric.name);
  const listed = names.filter((known) => !known.startsWith("checks:rule:")).join(", ");
  throw new UserError(`These trials have no metric "${name}".${didYouMean(name, names)} They have: ${listed}.`);
}

function checksMetric(tag?: string): Metric {
  const tally = ({ checks, checksByTag }: TrialRow): Tally | undefined => {
    if (tag === undefined) return checks;
    return Object.hasOwn(checksByTag, tag) ? checksByTag[tag] : undefined;
  };
  return {
    name: tag === undefined ? "checks" : `checks:${tag}`,
    meaning: `the share of ${tag === undefined ? "all" : `"${tag}"`} checks that the final files pass`,
    unit: "shares",
    of: ofFinal((row) => {
      const { passed, total } = tally(row) ?? { passed: 0, total: 0 };
      return total > 0 ? passed / total : undefined;
    }),
  };
}

function ofFinal(value: Metric["of"]): Metric["of"] {
  return (row) => (row.verdict === "error" ? undefined : value(row));
}
