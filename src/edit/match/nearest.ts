import { editDistance, similarity } from "../difference.js";
import { indentOf, isBlank, keyOf, type Lines, openBrackets } from "../lines.js";
import type { Rewrite } from "../parse/edit.js";
import { isComment, isPlaceholder } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { type Alignment, align } from "./align.js";
import { keyed, type Link, type Place, placeOf, type Row } from "./place.js";

const MAX_OFFSETS = 6;
const MAX_VOTERS = 24;
const MAX_SLACK = 30;
const MAX_LINES = 2000;

/** SEARCH has a few wrong characters, skips lines or rewords comments. A tie counts only if every side of it is so close. */
export function matchNearly(rewrite: Rewrite, file: Lines): Place[] {
  const places = nearestPlaces(rewrite, file);
  return places.every(({ rows }) => isQuotation(rows)) ? places : [];
}

/** The text that is most like SEARCH, however unlike that is, and any other that is about as good. */
export function nearestPlaces(rewrite: Rewrite, file: Lines): Place[] {
  const search = keyed(rewrite.search);
  const { keys, at } = keyed(file);
  if (search.keys.length === 0 || search.keys.length > MAX_LINES) return [];
  const slack = Math.min(MAX_SLACK, 8 + 2 * search.keys.length);
  const offsets = likelyOffsets(search.keys, keys, slack);
  const aligned = offsets.map((offset) => align(search.keys, keys, offset, slack));
  const best = aligned.toSorted((a, b) => a.cost - b.cost)[0];
  if (!best || best.pairs.length === 0) return [];

  const taken = new Set(best.pairs.map(([, index]) => index));
  const slipsIn = ({ pairs }: Alignment): number => {
    const unpaired = (pairs.at(-1)?.[1] ?? 0) - (pairs[0]?.[1] ?? 0) + 1 + search.keys.length - 2 * pairs.length;
    return pairs.reduce((sum, [mine, theirs]) => sum + slipsBetween(search.keys[mine], keys[theirs]), 2 * unpaired);
  };
  const lead = search.keys.length === 1 ? THRESHOLDS.clearLeadOfOneLine : THRESHOLDS.clearLead;
  const rivals = aligned
    .map((one, index) =>
      one.pairs.some(([, line]) => taken.has(line)) ? align(search.keys, keys, offsets[index] ?? 0, slack, taken) : one,
    )
    .filter(
      (rival) => rival.pairs.length > 0 && rival.cost < best.cost + lead && slipsIn(rival) < 2 * slipsIn(best) + 2,
    );
  return [best, ...rivals].map(({ pairs }) => {
    const links = pairs.map(([mine, theirs]): Link => {
      const from = search.at[mine] ?? 0;
      const start = at[theirs] ?? 0;
      return { kind: search.keys[mine] === keys[theirs] ? "same" : "near", from, to: from + 1, start, end: start + 1 };
    });
    return placeOf(rewrite, file, links);
  });
}

/** Each line of SEARCH votes for where the block would start. A line that the file has often counts for less. */
function likelyOffsets(search: Lines, file: Lines, slack: number): number[] {
  const places = new Map<string, number[]>(search.map((key) => [key, []]));
  file.forEach((key, at) => void places.get(key)?.push(at));
  const rows = search.map((key, row) => ({ key, row, found: places.get(key) ?? [] }));
  const votes = new Float32Array(file.length + search.length);
  const vote = (at: number, row: number, weight: number): void => {
    votes[at - row + search.length] = (votes[at - row + search.length] ?? 0) + weight;
  };
  const voters = rows.filter(({ found }) => found.length > 0).sort((a, b) => a.found.length - b.found.length);
  for (const { row, found } of voters.slice(0, MAX_VOTERS))
    for (const at of found) vote(at, row, 0.2 + 1 / found.length);
  // Without one telling line, the longest misquoted ones vote for every line that they resemble.
  const hasTellingLine = voters.some(({ key, found }) => found.length === 1 && key.length >= 12);
  const misquoted = rows.filter(({ found }) => found.length === 0).sort((a, b) => b.key.length - a.key.length);
  for (const { key, row } of hasTellingLine ? [] : misquoted.slice(0, 2)) {
    const scores = new Map<string, number>();
    file.forEach((other, at) => {
      if (Math.abs(other.length - key.length) > key.length / 2) return;
      const score = scores.get(other) ?? similarity(key, other);
      scores.set(other, score);
      if (score >= THRESHOLDS.misquotedLine) vote(at, row, score);
    });
  }
  const offsets: number[] = [];
  while (offsets.length < MAX_OFFSETS) {
    let top = 0;
    for (let at = 1; at < votes.length; at++) if ((votes[at] ?? 0) > (votes[top] ?? 0)) top = at;
    if (!votes[top]) break;
    offsets.push(top - search.length);
    votes.fill(0, Math.max(0, top - (slack >> 1)), top + (slack >> 1) + 1);
  }
  return offsets;
}

/** Whether SEARCH differs so little that it quotes this text. Only comments and docstrings may be reworded or invented. */
function isQuotation(all: readonly Row[]): boolean {
  const rows = all
    .filter(({ quoted }) => !isBlank(quoted))
    .map(
      (row): Row => (row.kind === "near" && isSameCode(row.quoted, row.real[0] ?? "") ? { ...row, kind: "same" } : row),
    );
  const exact = rows.filter(isExactCode).length;
  const isSlip = ({ kind, quoted, real: [real = ""] }: Row): boolean => {
    const length = Math.max(keyOf(quoted).length, keyOf(real).length);
    const allowed =
      exact > 0 ? Math.max(2, length * THRESHOLDS.slipsBesideExactLine) : Math.min(3, length * THRESHOLDS.slipsAlone);
    // A line of `=` that is one too long may be the block's divider, and no underline.
    if (kind !== "near" || /^=+$/.test(quoted)) return false;
    return slipsBetween(keyOf(quoted), keyOf(real)) <= Math.min(THRESHOLDS.mostSlips, allowed);
  };
  const slips = rows.filter(isSlip).length;
  const reworded = rows.filter((row) => row.kind === "invented" || (row.kind === "near" && !isSlip(row)));
  if (
    !reworded.every(({ quoted, real }) =>
      [quoted, ...real].every((line) => isComment(line) || /^\s*""".*"""\s*$/.test(line)),
    )
  )
    return false;
  // A placeholder quotes the lines that it stands for, so they are not kept as skipped lines are.
  if (reworded.some(({ quoted }) => isPlaceholder(quoted)) && rows.some(({ kind }) => kind === "skipped")) return false;
  if (slips > Math.max(1, exact) || reworded.length > exact || exact + slips === 0) return false;
  return rows.every(({ kind }, at) => kind !== "skipped" || rows[at - 1]?.kind === "skipped" || isSafeGap(rows, at));
}

/** Two lines differ only in a comment at the end, in a model's habits of style, or in the order of what they import. */
export function isSameCode(a: string, b: string): boolean {
  const codeOf = (line: string): string => {
    const code = line.replace(/(?<=\S)\s+(?:\/\/|#) [^"'`]*$/, "");
    return keyOf(
      /^\s*(?:import|from) /.test(code)
        ? code
            .split(/[\s,]+/)
            .sort()
            .join(" ")
        : code,
    );
  };
  return slipsBetween(codeOf(a), codeOf(b)) === 0;
}

function isExactCode({ kind, quoted }: Row): boolean {
  return kind === "same" && /\w\w/.test(quoted);
}

/** The kind of quote and a last semicolon are a model's habit, and no slip. */
function slipsBetween(a = "", b = ""): number {
  const plain = (key: string): string => key.replace(/['`]/g, '"').replace(/[;,]$/, "");
  return editDistance(plain(a), plain(b));
}

/** Skipped lines that leave their block could join SEARCH's two sides from unrelated places. */
function isSafeGap(rows: readonly Row[], start: number): boolean {
  const end = rows.findIndex(({ kind }, at) => at > start && kind !== "skipped");
  const skipped = rows.slice(start, end).map(({ quoted }) => quoted);
  const sides = [rows.slice(0, start), rows.slice(end)].map((side) => side.filter(isExactCode).length);
  if (skipped.length === 1 || Math.min(...sides) >= 2) return true;
  const floor = Math.min(...[start - 1, end].map((at) => indentOf(rows[at]?.real[0] ?? "").length));
  return openBrackets(skipped) === 0 && skipped.every((line) => indentOf(line).length >= floor);
}
