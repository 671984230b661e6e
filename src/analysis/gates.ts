import { UserError } from "../base/errors.js";
import { count } from "../base/plain-text.js";
import type { Comparison, NamedContrast } from "./compare.js";
import type { Group } from "./groups.js";
import { isLessBetter } from "./metrics.js";
import type { Rate } from "./rate.js";
import type { Report } from "./report.js";
import { ALPHA, fewestDiffering, holm, smallestP, TIE } from "./statistics/significance.js";

// A gate passes only if it would whatever the unknown results turn out to be: errors, undetermined trials, and trials
// that are not yet run.

/** Fractions. Each holds for every model, arm and prompt in the report. */
export interface Gates {
  failUnder?: number;
  maxFormat?: number;
}

/** Why the report fails its gates, a sentence each. */
export function gateFailures({ run, groups }: Report, gates: Gates): string[] {
  if (gates.failUnder === undefined && gates.maxFormat === undefined) return [];
  if (groups.length === 0) return ["There are no trials to hold to the gate."];
  const failures = groups.flatMap((group) =>
    groupFailures(group, gates).map((why) => `${group.model}, ${group.arm}, ${group.prompt}: ${why}.`),
  );
  return run.finished < run.planned ? [unfinished(run), ...failures] : failures;
}

/** Why `--fail-on-regression` fails, a sentence each. Throws where it passes only because it never could fail. */
export function regressions(comparison: Comparison): string[] {
  const inverted = comparison.contrasts.find(({ metric }) => isLessBetter(metric));
  if (inverted) {
    throw new UserError(`--fail-on-regression fails where a figure falls, and less of ${inverted.metric} is better.`);
  }
  const failures = [...comparison.unfinished.map(unfinished), ...comparison.contrasts.flatMap(regressionOf)];
  if (failures.length === 0) refuseTooFewScenarios(comparison.contrasts);
  return failures;
}

function unfinished({ name, finished, planned }: Comparison["unfinished"][number]): string {
  return `The run ${name} is unfinished: ${finished} of ${planned} trials are in.`;
}

function groupFailures({ passRate, formatRate }: Group, { failUnder = 0, maxFormat = 1 }: Gates): string[] {
  if (passRate.value === null || formatRate.upTo === null) return ["every trial ended in error"];
  const failures: string[] = [];
  if (passRate.value < failUnder - TIE) {
    failures.push(`${exactRange(passRate)} passed${unknowns(passRate)}, under --fail-under ${exact(failUnder)}`);
  }
  if (formatRate.upTo > maxFormat + TIE) {
    const lost = `${exactRange(formatRate)} were right code lost${unknowns(formatRate)}`;
    failures.push(`${lost}, over --max-format ${exact(maxFormat)}`);
  }
  return failures;
}

function regressionOf(contrast: NamedContrast): string[] {
  const { a, b, metric, scenarios, result, mayBeLower } = contrast;
  const where = placeOf(contrast);
  if (scenarios === 0) return [`${a} and ${b} have no scenario with a result for both ${where}.`];
  if (result === "lower") return [`${a} is conclusively lower than ${b} on ${metric} ${where}.`];
  if (!mayBeLower) return [];
  return [`${a} may be conclusively lower than ${b} on ${metric} ${where}, depending on trials that have no result.`];
}

function refuseTooFewScenarios(contrasts: readonly NamedContrast[]): void {
  const leastPossible = holm(contrasts.map(({ scenarios }) => smallestP(scenarios)));
  const hopeless = contrasts.find((_, index) => (leastPossible[index] ?? 1) > ALPHA);
  if (!hopeless) return;
  const fewerContrasts = contrasts.length > 1 ? ", or narrow the comparison with --baseline or a filter" : "";
  throw new UserError(
    `--fail-on-regression cannot fail on so few scenarios: ${hopeless.a} and ${hopeless.b} share ${hopeless.scenarios} ` +
      `${placeOf(hopeless)}, and it takes ${fewestDiffering(contrasts.length)}. Run more scenarios${fewerContrasts}.`,
  );
}

function placeOf({ within }: NamedContrast): string {
  return `(${Object.values(within).join(", ")})`;
}

function unknowns({ errors, undetermined }: Rate): string {
  const parts: string[] = [];
  if (errors > 0) parts.push(`${count(errors, "trial")} in error`);
  if (undetermined > 0) parts.push(`${undetermined} undetermined`);
  return parts.length > 0 ? ` (${parts.join(", ")})` : "";
}

function exactRange({ value, upTo }: Rate): string {
  return value === upTo ? exact(value ?? 0) : `${exact(value ?? 0)} to ${exact(upTo ?? 0)}`;
}

/** Unlike a table's figures, these must show which side of the limit they are on. */
function exact(fraction: number): string {
  return `${Number((fraction * 100).toFixed(2))}%`;
}
