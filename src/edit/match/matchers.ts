import type { Cause } from "../../schema/vocabulary.js";
import { indentOf, isBlank, type Lines, occurrences } from "../lines.js";
import type { Rewrite } from "../parse/edit.js";
import { matchElided } from "./elided.js";
import { causesOfRow } from "./evidence.js";
import { matchInsideLines, matchReflowed } from "./joined.js";
import { matchNearly } from "./nearest.js";
import { keyed, linksAt, type Matcher, type Place, placeOf } from "./place.js";

/** From the strictest to the loosest. The first that finds anything decides. */
const MATCHERS = [
  ["exact", matchExactly],
  ["loose", matchLoosely],
  ["reflowed", matchReflowed],
  ["elided", matchElided],
  ["inside-lines", matchInsideLines],
  ["near", matchNearly],
] as const satisfies [string, Matcher][];

type MatcherName = (typeof MATCHERS)[number][0];

/** A matcher's place in the list. Up to `elided`, SEARCH is whole lines of the file and nothing else. */
export const RANKS = Object.fromEntries(MATCHERS.map(([name], rank) => [name, rank])) as Record<MatcherName, number>;

/** Each kind of difference is looser than all those before it together. */
const LOOSENESS: Cause[] = ["trailing-space", "unicode", "blank-lines", "reflowed", "indentation"];
const MAX_PLACES = 100;

/** The places of SEARCH by the first matcher that finds any, up to the one of rank `loosest`. */
export function findPlaces(rewrite: Rewrite, file: Lines, loosest = RANKS.near): { places: Place[]; rank: number } {
  for (const [rank, [, match]] of MATCHERS.entries()) {
    const places = rank <= loosest ? match(rewrite, file) : [];
    if (places.length > 0) return { places, rank };
  }
  return { places: [], rank: MATCHERS.length };
}

function matchExactly(rewrite: Rewrite, file: Lines): Place[] {
  const { search } = rewrite;
  const starts = occurrences(file, search).slice(0, MAX_PLACES);
  return starts.map((start) => {
    const rows = search.map((quoted, row) => ({ kind: "same" as const, quoted, real: [quoted], at: start + row }));
    return { start, end: start + search.length, rows, rewrite, evidence: [] };
  });
}

/** Sets whitespace, blank lines and look-alikes aside, and keeps the places that differ least. */
function matchLoosely(rewrite: Rewrite, file: Lines): Place[] {
  const search = keyed(rewrite.search);
  const firsts = occurrences(keyed(file).keys, search.keys).slice(0, MAX_PLACES);
  const places = firsts.map((first) => placeOf(rewrite, file, linksAt(search, keyed(file), first)));
  const costs = places.map(loosenessOf);
  const least = Math.min(...costs);
  return places.filter((_, at) => costs[at] === least);
}

function loosenessOf({ rows }: Place): number {
  const causes = new Set(rows.flatMap(causesOfRow));
  const code = rows.filter(({ kind, quoted }) => kind === "same" && !isBlank(quoted));
  const step = (line = "", previous = line): number => Math.sign(indentOf(line).length - indentOf(previous).length);
  const nestsOtherwise = code.some(
    ({ quoted, real }, at) => step(quoted, code[at - 1]?.quoted) !== step(real[0], code[at - 1]?.real[0]),
  );
  const differences = [...LOOSENESS.map((cause) => causes.has(cause)), nestsOtherwise];
  return differences.reduce((sum, differs, weight) => sum + (differs ? 2 ** weight : 0), 0);
}
