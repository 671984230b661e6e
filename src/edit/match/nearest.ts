import { editDistance, similarity } from "../difference.js";
import { indentOf, isBlank, keyOf, type Line } from "../document.js";
import { isComment } from "../placeholder.js";
import type { Reading } from "../reply/edit.js";
import { type Alignment, align } from "./align.js";
import { depthOf } from "./partial.js";
import { keyedFrom, keyedOf, type Link, type Location, locationOf, type Row } from "./rows.js";

export interface Nearest {
  location: Location;
  /** It differs so little that SEARCH is a quotation of it. */
  close: boolean;
  /** No other place comes near to being as good. */
  alone: boolean;
}

const PLACES = 6;
const VOTERS = 24;
const MAX_SLACK = 30;
const MAX_LINES = 2000;
/** A skipped or invented line weighs as much as this many characters. */
const LINE_SLIPS = 2;

/** The text that is most like SEARCH, allowing for misquoted, skipped and invented lines. */
export function findNearest(reading: Reading, lines: readonly Line[]): Nearest | undefined {
  const search = keyedFrom(reading.search.map(keyOf));
  const file = keyedOf(lines);
  if (search.keys.length === 0 || search.keys.length > MAX_LINES) return undefined;
  const slack = Math.min(MAX_SLACK, 8 + 2 * search.keys.length);
  const offsets = likelyOffsets(search.keys, file.keys, slack);
  const aligned = offsets.map((offset) => align(search.keys, file.keys, offset, slack));
  const best = aligned.toSorted((a, b) => a.cost - b.cost)[0];
  if (!best || best.pairs.length === 0) return undefined;
  const taken = new Set(best.pairs.map(([, at]) => at));
  const overlaps = ({ pairs }: Alignment) => pairs.some(([, at]) => taken.has(at));
  const rivals = aligned.map((one, index) =>
    overlaps(one) ? align(search.keys, file.keys, offsets[index] ?? 0, slack, taken) : one,
  );
  const links = best.pairs.map(([mine, theirs]): Link => {
    const from = search.at[mine] ?? 0;
    const start = file.at[theirs] ?? 0;
    return {
      kind: search.keys[mine] === file.keys[theirs] ? "same" : "near",
      from,
      to: from + 1,
      start,
      end: start + 1,
    };
  });
  const location = locationOf(reading, lines, links);
  const slipsOf = ({ pairs }: Alignment) => {
    const unpaired = (pairs.at(-1)?.[1] ?? 0) - (pairs[0]?.[1] ?? 0) + 1 + search.keys.length - 2 * pairs.length;
    const distances = pairs.map(([mine, theirs]) =>
      editDistance(plain(search.keys[mine] ?? ""), plain(file.keys[theirs] ?? "")),
    );
    return distances.reduce((sum, distance) => sum + distance, unpaired * LINE_SLIPS);
  };
  const margin = search.keys.length === 1 ? 0.15 : 0.5;
  return {
    location,
    close: isClose(location.rows),
    alone: rivals.every((rival) => rival.cost >= best.cost + margin || slipsOf(rival) >= 2 * slipsOf(best) + 2),
  };
}

/** Each line of SEARCH votes for where the block would start; a line that the file has often counts for less. */
function likelyOffsets(search: readonly string[], file: readonly string[], slack: number): number[] {
  const places = new Map<string, number[]>(search.map((key) => [key, []]));
  file.forEach((key, at) => void places.get(key)?.push(at));
  const rows = search.map((key, row) => ({ key, row, found: places.get(key) ?? [] }));
  const votes = new Float32Array(file.length + search.length);
  const vote = (at: number, row: number, weight: number) => {
    votes[at - row + search.length] = (votes[at - row + search.length] ?? 0) + weight;
  };
  const voters = rows.filter(({ found }) => found.length > 0).sort((a, b) => a.found.length - b.found.length);
  for (const { row, found } of voters.slice(0, VOTERS)) for (const at of found) vote(at, row, 0.2 + 1 / found.length);
  const missing = rows.filter(({ found }) => found.length === 0).sort((a, b) => b.key.length - a.key.length);
  const hasAnchor = voters.some(({ key, found }) => found.length === 1 && key.length >= 12);
  for (const { key, row } of hasAnchor ? [] : missing.slice(0, 2)) {
    const scores = new Map<string, number>();
    file.forEach((other, at) => {
      if (Math.abs(other.length - key.length) > key.length / 2) return;
      const score = scores.get(other) ?? similarity(key, other);
      scores.set(other, score);
      if (score >= 0.5) vote(at, row, score);
    });
  }
  const offsets: number[] = [];
  while (offsets.length < PLACES) {
    let top = 0;
    for (let at = 1; at < votes.length; at++) if ((votes[at] ?? 0) > (votes[top] ?? 0)) top = at;
    if (!votes[top]) break;
    offsets.push(top - search.length);
    votes.fill(0, Math.max(0, top - (slack >> 1)), top + (slack >> 1) + 1);
  }
  return offsets;
}

function isClose(all: readonly Row[]): boolean {
  const rows = all.filter(({ search }) => !isBlank(search));
  const count = (kind: Row["kind"]) => rows.filter((row) => row.kind === kind).length;
  const anchors = rows.filter(isAnchor).length;
  if (rows.some(({ kind, search }) => kind === "invented" && !isComment(search))) return false;
  const near = rows.filter(({ kind }) => kind === "near");
  const slips = near.filter((row) => isSlip(row, anchors > 0)).length;
  const reworded = near.filter((row) => !isSlip(row, anchors > 0));
  if (reworded.some(({ search, lines }) => !isComment(search) || !isComment(lines[0]?.text ?? ""))) return false;
  if (slips > Math.max(1, anchors) || reworded.length + count("invented") > anchors) return false;
  return (
    (count("skipped") === 0 || anchors + slips > 0) &&
    rows.every((row, at) => row.kind !== "skipped" || rows[at - 1]?.kind === "skipped" || isSafeGap(rows, at))
  );
}

function isAnchor({ kind, search }: Row): boolean {
  return kind === "same" && /\w\w/.test(search);
}

/** A few characters. With no exact line beside it, a short line is no evidence. */
function isSlip({ search, lines }: Row, anchored: boolean): boolean {
  const quoted = plain(search);
  const real = plain(lines[0]?.text ?? "");
  const length = Math.max(quoted.length, real.length);
  return editDistance(quoted, real) <= (anchored ? Math.max(2, Math.min(8, length / 4)) : Math.min(3, length / 7));
}

/** Without the choices of style that a model makes by habit. */
function plain(text: string): string {
  return keyOf(text).replace(/['`]/g, '"').replace(/[;,]$/, "");
}

/** Skipped lines that leave their block could join SEARCH's two sides from unrelated places. */
function isSafeGap(rows: readonly Row[], start: number): boolean {
  const end = rows.findIndex((row, at) => at > start && row.kind !== "skipped");
  const skipped = rows.slice(start, end).map(({ search }) => search);
  const sides = [rows.slice(0, start), rows.slice(end)].map((side) => side.filter(isAnchor).length);
  if (skipped.length === 1 || Math.min(...sides) >= 2) return true;
  const floor = Math.min(...[start - 1, end].map((at) => indentOf(rows[at]?.lines[0]?.text ?? "").length));
  return depthOf(skipped) === 0 && skipped.every((text) => indentOf(text).length >= floor);
}
