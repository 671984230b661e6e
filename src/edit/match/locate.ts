import type { Document } from "../document.js";
import { textsOf } from "../document.js";
import type { Reading } from "../reply/edit.js";
import { type Decoded, decodingsOf } from "./decode.js";
import { findElided } from "./elided.js";
import { contrast } from "./evidence.js";
import { findLoosely } from "./loose.js";
import { findNearest, type Nearest } from "./nearest.js";
import { findPartial } from "./partial.js";
import { findReflowed } from "./reflowed.js";
import { type Location, occurrences } from "./rows.js";

/** The first line of each place where these lines stand byte for byte, line ends aside. */
export function findExactly(search: readonly string[], document: Document): number[] {
  return occurrences(textsOf(document.lines), search);
}

/** Places that hold all the text of SEARCH and nothing else, by ever looser steps. Two are a tie. */
export function findWholeLines(readings: readonly Reading[], document: Document): Location[] {
  return firstFound([findLoosely, findReflowed, findElided], readings, document);
}

export function findInsideLines(readings: readonly Reading[], document: Document): Location[] {
  return firstFound([findPartial], readings, document);
}

/** The nearest text, for the decoding that comes closest. */
export function findSimilar(reading: Reading, { lines }: Document): Nearest | undefined {
  const found = decodingsOf(reading)
    .slice(0, 4)
    .flatMap((decoded) => {
      const nearest = findNearest(decoded.reading, lines);
      return nearest ? [{ ...nearest, location: withDecoding(nearest.location, decoded, reading) }] : [];
    });
  return found.sort((a, b) => Number(b.close) - Number(a.close) || flawsOf(a) - flawsOf(b))[0];
}

export function flawsOf({ location }: Nearest): number {
  return location.rows.filter(({ kind }) => kind !== "same").length;
}

function firstFound(finders: (typeof findLoosely)[], readings: readonly Reading[], { lines }: Document): Location[] {
  const all = readings.flatMap((written) => decodingsOf(written).map((decoded) => ({ written, decoded })));
  for (const find of finders) {
    let best: Location[] = [];
    for (const { written, decoded } of all) {
      const found = find(decoded.reading, lines).map((location) => withDecoding(location, decoded, written));
      // Ways to strip a prefix differ only in the indentation that they leave.
      if (found.length > 0 && (best.length === 0 || (isExact(found) && !isExact(best)))) best = found;
      if (isExact(best)) break;
    }
    if (best.length > 0) return best;
  }
  return [];
}

function isExact([location]: readonly Location[]): boolean {
  return location?.rows.every(({ kind, search, lines }) => kind === "same" && lines[0]?.text === search) ?? false;
}

function withDecoding(location: Location, { reading, undone }: Decoded, written: Reading): Location {
  const at = Math.max(
    0,
    written.search.findIndex((text, index) => text !== reading.search[index]),
  );
  const row = location.rows.find(({ search }) => search === reading.search[at]) ?? location.rows[0];
  const evidence = undone.map(({ cause, note }) =>
    contrast(cause, note, row?.at ?? 0, row?.lines[0]?.text ?? "", written.search[at] ?? ""),
  );
  return { ...location, evidence: [...evidence, ...location.evidence] };
}
