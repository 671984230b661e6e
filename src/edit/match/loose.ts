import type { Cause } from "../../schema/vocabulary.js";
import { indentOf, keyOf, type Line, textsOf } from "../document.js";
import type { Reading } from "../reply/edit.js";
import { causesOf } from "./evidence.js";
import { type Keyed, keyedFrom, keyedOf, type Link, type Location, locationOf, occurrences } from "./rows.js";

/** Each step is looser than all those before it together. */
const LOOSENESS: Partial<Record<Cause, number>> = {
  "trailing-space": 1,
  unicode: 2,
  "blank-lines": 4,
  reflowed: 8,
  indentation: 16,
};
const UNEVEN_INDENTATION = 32;
const MAX_RANKED_LINES = 100_000;

/** The best places for SEARCH once whitespace, blank lines and look-alikes are set aside. Two are a tie. */
export function findLoosely(reading: Reading, lines: readonly Line[]): Location[] {
  const search = keyedFrom(reading.search.map(keyOf));
  const file = keyedOf(lines);
  const found = occurrences(file.keys, search.keys);
  const locate = (first: number) => locationOf(reading, lines, linksAt(search, file, first));
  if (found.length < 2 || found.length * search.keys.length > MAX_RANKED_LINES) return found.slice(0, 2).map(locate);
  let best: Location[] = [];
  let least = Number.POSITIVE_INFINITY;
  const seen = new Map<string, number>();
  for (const first of found) {
    // Two copies of one text already make a tie, so further copies need no ranking.
    const around = lines.slice(
      Math.max(0, (file.at[first] ?? 0) - 1),
      (file.at[first + search.keys.length - 1] ?? 0) + 2,
    );
    const text = textsOf(around).join("\n");
    seen.set(text, (seen.get(text) ?? 0) + 1);
    if ((seen.get(text) ?? 0) > 2) continue;
    const location = locate(first);
    const cost = loosenessOf(location);
    if (cost < least) [best, least] = [[location], cost];
    else if (cost === least && best.length < 2) best.push(location);
  }
  return best;
}

export function linksAt(search: Keyed, file: Keyed, first: number): Link[] {
  return search.at.map((from, index) => {
    const start = file.at[first + index] ?? 0;
    return { kind: "same", from, to: from + 1, start, end: start + 1 };
  });
}

function loosenessOf({ rows }: Location): number {
  const causes = new Set(rows.flatMap(causesOf));
  const pairs = rows.flatMap(({ kind, search, lines: [line] }) =>
    kind === "same" && line?.key ? [[indentOf(search).length, indentOf(line.text).length] as const] : [],
  );
  const uneven = pairs.some(([mine, theirs], at) => {
    const [myLast, theirLast] = pairs[at - 1] ?? [mine, theirs];
    return Math.sign(mine - myLast) !== Math.sign(theirs - theirLast);
  });
  return [...causes].reduce((sum, cause) => sum + (LOOSENESS[cause] ?? 0), uneven ? UNEVEN_INDENTATION : 0);
}
