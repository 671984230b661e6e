import type { Evidence } from "../../schema/block.js";
import { isBlank, keyOfLine, type Line } from "../document.js";
import type { Reading } from "../reply/edit.js";
import type { Span } from "../types.js";

/** A line of SEARCH beside the lines of the file that it stands for. */
export interface Row {
  /** `same` allows for whitespace and look-alikes. `skipped` is only in the file, and `invented` only in SEARCH. */
  kind: "same" | "near" | "reflowed" | "elided" | "skipped" | "invented";
  /** Of a skipped row, the file's own text. */
  search: string;
  /** Reflowed rows share their lines: the first of them holds them all. */
  lines: readonly Line[];
  /** Where `lines` start. */
  at: number;
}

/** The place that a SEARCH means. */
export interface Location extends Span {
  rows: Row[];
  /** The block's text, decoded and widened to whole lines. */
  reading: Reading;
  /** What the rows do not show. */
  evidence: Evidence[];
}

/** Lines `from` to `to` of SEARCH stand for lines `start` to `end` of the file. */
export interface Link extends Span {
  from: number;
  to: number;
  kind: Row["kind"];
}

/** Fills in what lies between the links, which are in order. */
export function locationOf(reading: Reading, lines: readonly Line[], links: readonly Link[]): Location {
  const { search } = reading;
  const rows: Row[] = [];
  const blankAt = (at: number) => lines[at] !== undefined && isBlank(lines[at].text);
  let from = 0;
  let at = links[0]?.start ?? 0;
  for (let lead = (links[0]?.from ?? 0) - 1; lead >= 0 && isBlank(search[lead] ?? "") && blankAt(at - 1); lead--) at--;
  const start = at;
  const fill = (to: number, end: number) => {
    while (from < to || at < end) {
      const text = from < to ? search[from] : undefined;
      const line = at < end ? lines[at] : undefined;
      if (text !== undefined && line && isBlank(text) && isBlank(line.text)) {
        rows.push({ kind: "same", search: text, lines: [line], at });
        [from, at] = [from + 1, at + 1];
      } else if (line && (text === undefined || isBlank(text))) {
        rows.push({ kind: "skipped", search: line.text, lines: [line], at: at++ });
      } else rows.push({ kind: "invented", search: search[from++] ?? "", lines: [], at });
    }
  };
  for (const link of links) {
    fill(link.from, link.start);
    for (; from < link.to; from++) {
      const own = from === link.from ? lines.slice(link.start, link.end) : [];
      rows.push({ kind: link.kind, search: search[from] ?? "", lines: own, at: link.start });
    }
    at = link.end;
  }
  let end = at;
  for (let tail = from; tail < search.length && isBlank(search[tail] ?? "") && blankAt(end); tail++) end++;
  fill(search.length, end);
  return { start, end, rows, reading, evidence: [] };
}

/** The lines that are not blank: their keys, and where each one is. */
export interface Keyed {
  keys: string[];
  at: number[];
}

const keyedLines = new WeakMap<readonly Line[], Keyed>();

export function keyedOf(lines: readonly Line[]): Keyed {
  const keyed = keyedLines.get(lines) ?? keyedFrom(lines.map(keyOfLine));
  keyedLines.set(lines, keyed);
  return keyed;
}

export function keyedFrom(all: readonly string[]): Keyed {
  const keyed: Keyed = { keys: [], at: [] };
  all.forEach((key, index) => {
    if (key === "") return;
    keyed.keys.push(key);
    keyed.at.push(index);
  });
  return keyed;
}

/** Every index at which `wanted` starts in `list`. Knuth-Morris-Pratt keeps it linear where lines repeat. */
export function occurrences(list: readonly string[], wanted: readonly string[]): number[] {
  if (wanted.length === 0) return [];
  const fallback = [0];
  const advance = (matched: number, item: string | undefined) => {
    while (matched > 0 && wanted[matched] !== item) matched = fallback[matched - 1] ?? 0;
    return wanted[matched] === item ? matched + 1 : 0;
  };
  for (let at = 1; at < wanted.length; at++) fallback.push(advance(fallback[at - 1] ?? 0, wanted[at]));
  const found: number[] = [];
  for (let at = 0, matched = 0; at < list.length; at++) {
    matched = advance(matched, list[at]);
    if (matched === wanted.length) found.push(at + 1 - matched);
  }
  return found;
}
