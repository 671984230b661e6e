// After a loss, people ask again or type the code themselves, and it seldom goes to the very same place. A merge sees
// no conflict then, and would give the file a second `def mean(prices):`.

import { diffLines } from "diff";
import { withoutWhitespace } from "../compare-text.js";

/** A line with two words or a call. One such as `try:` or `}` could belong to any change. */
const TELLING = /[\p{L}\p{N}][^\p{L}\p{N}]+[\p{L}\p{N}]|[\p{L}\p{N}]\(/u;

/** Where `now` has gained, since `earlier`, a line that `fixed` would add once more. Counted from 1. */
export function lineAddedAgain(earlier: string, now: string, fixed: string): number | undefined {
  const inEarlier = bareLines(earlier);
  const inNow = bareLines(now);
  const inFixed = bareLines(fixed);
  const added = diffLines(now, fixed).flatMap((part) => (part.added ? outerLines(part.value) : []));
  const repeated = added.map(withoutWhitespace).find((line) => {
    const times = timesIn(inNow, line);
    return timesIn(inEarlier, line) < times && times < timesIn(inFixed, line);
  });
  return repeated === undefined ? undefined : inNow.indexOf(repeated) + 1;
}

/** The headers and statements of a piece of code. Lines of their bodies, such as `return None`, recur by chance. */
function outerLines(code: string): string[] {
  const lines = code.split("\n").filter((line) => TELLING.test(line));
  const depthOf = (line: string): number => line.search(/\S/);
  const outermost = lines.reduce((least, line) => Math.min(least, depthOf(line)), Number.POSITIVE_INFINITY);
  return lines.filter((line) => depthOf(line) === outermost);
}

function bareLines(text: string): string[] {
  return text.split("\n").map(withoutWhitespace);
}

function timesIn(lines: readonly string[], wanted: string): number {
  return lines.filter((line) => line === wanted).length;
}
