import type { Group } from "./groups.js";
import type { Report } from "./report.js";
import { TIE } from "./statistics/significance.js";

/** Fractions. Each holds for every model, arm and prompt in the report. */
export interface Gates {
  failUnder?: number;
  maxFormat?: number;
}

/** Why the report fails its gates, a sentence each. Results that are missing fail them: they might be anything. */
export function gateFailures({ run, groups }: Report, gates: Gates): string[] {
  if (gates.failUnder === undefined && gates.maxFormat === undefined) return [];
  if (groups.length === 0) return ["There are no trials to hold to the gate."];
  const unfinished = `The run is unfinished: ${run.finished} of ${run.planned} trials are in.`;
  return [
    ...(run.finished < run.planned ? [unfinished] : []),
    ...groups.flatMap((group) =>
      failuresOf(group, gates).map((why) => `${group.model}, ${group.arm}, ${group.prompt}: ${why}.`),
    ),
  ];
}

function failuresOf({ passRate, formatRate }: Group, { failUnder = 0, maxFormat = 1 }: Gates): string[] {
  if (passRate.value === null || formatRate.value === null) return ["every trial ended in error"];
  const exact = (rate: number): string => `${Number((rate * 100).toFixed(2))}%`;
  const failures: string[] = [];
  if (passRate.value < failUnder - TIE)
    failures.push(`${exact(passRate.value)} passed, under --fail-under ${exact(failUnder)}`);
  if (formatRate.value > maxFormat + TIE) {
    failures.push(`${exact(formatRate.value)} were right code lost, over --max-format ${exact(maxFormat)}`);
  }
  return failures;
}
