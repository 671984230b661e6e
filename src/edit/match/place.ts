import type { Evidence } from "../../schema/block.js";
import { isBlank, keyOf, type Lines } from "../lines.js";
import type { Rewrite } from "../parse/edit.js";
import type { Span } from "../types.js";

/** A line of SEARCH beside the lines of the file that it stands for. */
export interface Row {
  /** `same` allows for whitespace and look-alikes. `skipped` is only in the file, and `invented` only in SEARCH. */
  kind: "same" | "near" | "reflowed" | "elided" | "skipped" | "invented";
  /** Of a skipped row, the file's own text. */
  quoted: string;
  /** Reflowed rows share their lines: the first of them holds them all. */
  real: Lines;
  /** Where `real` starts in the file. */
  at: number;
}

/** A stretch of the file that SEARCH may mean, aligned with it row by row. */
export interface Place extends Span {
  rows: Row[];
  /** The block's text, widened to whole lines. */
  rewrite: Rewrite;
  /** What the rows do not show. */
  evidence: Evidence[];
}

/** Gives no place, one, or several that are equally good. */
export type Matcher = (rewrite: Rewrite, file: Lines) => Place[];

/** Lines `from` to `to` of SEARCH stand for lines `start` to `end` of the file. */
export interface Link extends Span {
  from: number;
  to: number;
  kind: Row["kind"];
}

/** The lines that are not blank: their keys, and where each one is. */
export interface Keyed {
  keys: string[];
  at: number[];
}

/** Fills in what lies between the links, which are in order. */
export function placeOf(rewrite: Rewrite, file: Lines, links: readonly Link[]): Place {
  const { search } = rewrite;
  const rows: Row[] = [];
  const bothBlank = (from: number, at: number): boolean => isBlank(search[from] ?? "x") && isBlank(file[at] ?? "x");
  let from = 0;
  let at = links[0]?.start ?? 0;
  for (let lead = (links[0]?.from ?? 0) - 1; bothBlank(lead, at - 1); lead--) at--;
  const start = at;
  const fill = (to: number, end: number): void => {
    while (from < to || at < end) {
      const quoted = search[from] ?? "";
      const real = file[at] ?? "";
      if (from < to && at < end && bothBlank(from, at)) {
        rows.push({ kind: "same", quoted, real: [real], at: at++ });
        from++;
      } else if (at < end && (from >= to || isBlank(quoted))) {
        rows.push({ kind: "skipped", quoted: real, real: [real], at: at++ });
      } else {
        rows.push({ kind: "invented", quoted, real: [], at });
        from++;
      }
    }
  };
  for (const link of links) {
    fill(link.from, link.start);
    for (; from < link.to; from++) {
      const real = from === link.from ? file.slice(link.start, link.end) : [];
      rows.push({ kind: link.kind, quoted: search[from] ?? "", real, at: link.start });
    }
    at = link.end;
  }
  let end = at;
  while (bothBlank(from + end - at, end)) end++;
  fill(search.length, end);
  return { start, end, rows, rewrite, evidence: [] };
}

/** Links each key of SEARCH to a key of the file, from the file's key number `first` on. */
export function linksAt(search: Keyed, file: Keyed, first: number): Link[] {
  return search.at.map((from, index) => {
    const start = file.at[first + index] ?? 0;
    return { kind: "same", from, to: from + 1, start, end: start + 1 };
  });
}

const keyedLines = new WeakMap<Lines, Keyed>();

export function keyed(lines: Lines): Keyed {
  const known = keyedLines.get(lines);
  if (known) return known;
  const result: Keyed = { keys: [], at: [] };
  lines.forEach((line, index) => {
    const key = keyOf(line);
    if (key === "") return;
    result.keys.push(key);
    result.at.push(index);
  });
  keyedLines.set(lines, result);
  return result;
}
