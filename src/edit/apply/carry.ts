import { foldCharacters } from "../characters.js";
import { type Difference, gapsIn, keptAt, similarity } from "../difference.js";
import { indentOf, isBlank, keyOf, type Lines, occurrences, sameLines, tailOf } from "../lines.js";
import { isSameCode } from "../match/nearest.js";
import type { Row } from "../match/place.js";
import { type Conflict, mergeLines } from "../merge.js";
import { isComment, isPlaceholder } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { indenterFor } from "./indentation.js";

/** Where an insertion goes beside lines that SEARCH skipped. */
export type Side = "above" | "below";

const MAX_COMPARISONS = 40_000;

/**
 * Makes the change from SEARCH to REPLACE to the file's own text, as a three-way merge would. A line that REPLACE
 * keeps comes from the file, and one that it changes from REPLACE. So where the file has `a  b c`, SEARCH `a b'` and
 * REPLACE `a b' x` give `a  b x c`. It is `undefined` where what SEARCH got wrong leaves more than one way to do so.
 */
export function carryChange(
  rows: readonly Row[],
  replace: Lines,
  file: Lines,
  indentMatters: boolean,
  side?: Side,
): Lines | undefined {
  const { indent, flattened, misnested } = indenterFor(rows, replace, file);
  const changes = changesOf(rows, replace);
  if (!changes) return undefined;
  const parts: Lines[] = [];
  let done = 0;
  for (const { start, end, from, to } of [
    ...changes,
    { start: rows.length, end: rows.length, from: replace.length, to: replace.length },
  ]) {
    for (const [offset, row] of rows.slice(done, start).entries()) {
      const line = replace[from - (start - done) + offset] ?? "";
      const moves = row.kind === "same" && !isBlank(line) && indentOf(row.quoted) !== indentOf(line);
      if (moves && misnested && indentMatters) return undefined;
      parts.push(keep(row, line, indent(line, done + offset)));
    }
    const old = rows.slice(start, end);
    const fresh = replace.slice(from, to);
    const pairs = pairUp(old, fresh);
    if (flattened && indentMatters && fresh.some((line, at) => !isBlank(line) && pairs[at] === undefined))
      return undefined;
    // A placeholder at the block's edge stands for text without end, so it cannot be deleted.
    if (old.some(({ kind, real }, at) => kind === "elided" && real.length === 0 && old[at - 1]?.kind !== "elided"))
      return undefined;
    const written = fresh.map((line, at) =>
      rewriteLine(old[pairs[at] ?? -1] ?? copiedRow(rows, line), indent(line, start + (pairs[at] ?? -0.4))),
    );
    const lines = written.every((line) => line !== undefined) ? withSkipped(old, written, pairs, side) : undefined;
    if (!lines) return undefined;
    parts.push(lines);
    done = end;
  }
  return parts.flat();
}

/** Compares SEARCH with REPLACE. A skipped line takes part, so that one which REPLACE has is not written twice. */
function changesOf(rows: readonly Row[], replace: Lines): Difference[] | undefined {
  const elides = rows.some(({ kind }) => kind === "elided");
  const search = rows.filter(({ kind }) => kind !== "skipped").map((row) => row.quoted);
  const startAlike = keyOf(search[0] ?? "") === keyOf(replace[0] ?? "");
  // A closing bracket is the same line only at the same indentation, counted from the line that both halves start with.
  const keysOf = (lines: Lines): Lines =>
    lines.map((line) => {
      if (elides && isPlaceholder(line)) return "\n...";
      const depth = indentOf(line).length - (startAlike ? indentOf(lines[0] ?? "").length : 0);
      return /\w/.test(line) || isBlank(line) ? keyOf(line) : `${depth} ${line.trim()}`;
    });
  const keptQuoted = keptAt(keysOf(search), keysOf(replace)).reverse();
  const kept = rows.map(({ kind }) => (kind === "skipped" ? -1 : (keptQuoted.pop() ?? -1)));
  for (const { start, end, from, to } of gapsIn(kept, replace.length)) {
    const gap = rows.slice(start, end);
    const skipped = gap.map((row) => (row.kind === "skipped" ? keyOf(row.quoted) : "\r"));
    const again = keptAt(skipped, replace.slice(from, to).map(keyOf));
    const lacksSome = gap.some((row, at) => row.kind === "skipped" && !isBlank(row.quoted) && again[at] === -1);
    if (lacksSome && gap.some((row, at) => again[at] !== -1 && /\w/.test(row.quoted))) return undefined;
    for (const [at, found] of lacksSome ? [] : again.entries()) if (found >= 0) kept[start + at] = from + found;
  }
  // Lines that were reflowed together are kept or rewritten together.
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (rows[end]?.kind === "reflowed" && rows[end]?.real.length === 0) end++;
    if (kept.slice(start, end).some((found, at) => found < 0 || found !== (kept[start] ?? 0) + at))
      kept.fill(-1, start, end);
  }
  return gapsIn(kept, replace.length);
}

/** Context keeps the file's bytes, unless the change is to its whitespace or its look-alikes. */
function keep({ kind, quoted, real }: Row, line: string, indented: string): Lines {
  const [first] = real;
  if (kind === "invented") return line === quoted || isBlank(line) ? [] : [indented];
  if (first === undefined || line === quoted || kind === "skipped" || kind === "elided" || isBlank(line)) return real;
  const margin = indentOf(indentOf(line) === indentOf(quoted) ? first : indented);
  const retails = first.trimStart() === quoted.trimStart() && tailOf(line) !== tailOf(quoted);
  const respells = line.trim() !== quoted.trim() && (kind !== "same" || quoted.trim() === first.trim());
  if (retails || respells) return [margin + line.trimStart()];
  return real.map((own) => (own.startsWith(indentOf(first)) ? margin + own.slice(indentOf(first).length) : own));
}

/** For each new line, the quoted row that it rewrites, if there is one. The pairs are in order. */
function pairUp(old: readonly Row[], fresh: Lines): (number | undefined)[] {
  const quoted = old.flatMap((row, at) =>
    row.kind === "skipped" || isBlank(row.quoted) ? [] : { at, key: keyOf(row.quoted) },
  );
  const written = fresh.flatMap((line, at) => (isBlank(line) ? [] : { at, key: keyOf(line) }));
  const pairs: (number | undefined)[] = fresh.map(() => undefined);
  if (quoted.length === written.length) {
    for (const [index, { at }] of written.entries()) pairs[at] = quoted[index]?.at;
  } else if (quoted.length * written.length <= MAX_COMPARISONS) {
    let next = 0;
    for (const row of quoted) {
      const scores = written.map(({ key }, index) => (index < next ? 0 : similarity(row.key, key)));
      const best = Math.max(0, ...scores);
      if (best < THRESHOLDS.misquotedLine) continue;
      next = scores.indexOf(best) + 1;
      pairs[written[next - 1]?.at ?? 0] = row.at;
    }
  }
  return pairs;
}

/** A new line may be a copy of a quoted one, with its look-alikes. */
function copiedRow(rows: readonly Row[], line: string): Row | undefined {
  return rows.find(({ kind, quoted }) => kind === "same" && quoted === line);
}

/** A changed line as REPLACE has it, but with the file's look-alikes in the parts that did not change. */
function rewriteLine(row: Row | undefined, line: string): string | undefined {
  const real = row?.real[0]?.trim();
  const quoted = row?.quoted.trim();
  if (!row || real === undefined || quoted === undefined || real === quoted) return line;
  if (row.kind === "near") return !isSameCode(quoted, real) && repeatsMisquote(quoted, real, line) ? undefined : line;
  if (row.kind !== "same" || foldCharacters(real) !== foldCharacters(quoted)) return line;
  const { merged, conflicts } = mergeLines(tokensOf(quoted), tokensOf(real), tokensOf(line.trim()));
  return conflicts.length > 0 ? line : indentOf(line) + merged.join("");
}

/** Whether REPLACE repeats code that SEARCH misquoted. Writing it and mending it would both be guesses. */
function repeatsMisquote(quoted: string, real: string, written: string): boolean {
  const codeOf = (line: string): Lines => {
    const plain = line.replace(/\s(?:\/\/|#) .*|;$/g, "").replace(/['`]/g, '"');
    return tokensOf(plain).map(keyOf).filter(Boolean);
  };
  // Where REPLACE mends only a part of the misquotation, the file still has more than it does.
  const fuller = ({ ours, theirs }: Conflict): Lines => (occurrences(ours, theirs).length > 0 ? ours : theirs);
  const { merged } = mergeLines(codeOf(quoted), codeOf(real), codeOf(written), fuller);
  return !isComment(real) && !sameLines(merged, codeOf(written));
}

function tokensOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}\p{M}_]+|./gsu) ?? [];
}

/** The new lines, with the lines that SEARCH skipped where they belong; `undefined` if skipped code has no clear place. */
function withSkipped(
  old: readonly Row[],
  written: Lines,
  pairs: readonly (number | undefined)[],
  side: Side | undefined,
): Lines | undefined {
  const slots = [...written.map((line) => [line]), []];
  const quoted = old.flatMap((row, at) => (row.kind === "skipped" ? [] : [at]));
  for (const [at, row] of [...old.entries()].reverse()) {
    if (row.kind !== "skipped") continue;
    const isCode = !isBlank(row.quoted) && !isComment(row.quoted);
    const before = quoted.findLast((index) => index < at);
    const after = quoted.find((index) => index > at);
    let slot: number | undefined;
    if (before === undefined && after === undefined)
      slot = side === "below" ? 0 : side || !isCode || written.every(isBlank) ? written.length : undefined;
    else if (before === undefined || after === undefined) slot = before === undefined ? 0 : written.length;
    else if (pairs.includes(before) && pairs.indexOf(after) === pairs.indexOf(before) + 1) slot = pairs.indexOf(after);
    if (slot !== undefined) slots[slot]?.unshift(...row.real);
    else if (isCode) return undefined;
  }
  return slots.flat();
}
