import { foldCharacters } from "../characters.js";
import { type Change, changesBetween, keptAt, similarity } from "../difference.js";
import { indentOf, isBlank, keyOf, type Line, newLine } from "../document.js";
import type { Location, Row } from "../match/rows.js";
import { mergeLists } from "../merge.js";
import { isComment, isPlaceholder } from "../placeholder.js";
import { AS_WRITTEN, indenterFor, isFlattened, isMisnested } from "./indentation.js";

const PAIRED = 0.5;
const MAX_COMPARISONS = 40_000;

/**
 * The lines that take a location's place: the change from SEARCH to REPLACE, made to the file's own text.
 * `undefined` where what SEARCH got wrong leaves more than one way to make it.
 */
export function carryChange(
  { rows, reading }: Location,
  file: readonly Line[],
  indentMatters: boolean,
): Line[] | undefined {
  const { replace } = reading;
  const indent = indenterFor(rows, replace, file);
  const unsure = indentMatters && indent !== AS_WRITTEN;
  const flattened = unsure && isFlattened(rows);
  const misnested = unsure && isMisnested(rows);
  const changes = changesOf(rows, replace);
  if (!changes) return undefined;
  const result: Line[][] = [];
  let row = 0;
  let at = 0;
  for (const change of [
    ...changes,
    { start: rows.length, end: rows.length, from: replace.length, to: replace.length },
  ]) {
    for (; row < change.start; row++, at++) {
      const kept = rows[row];
      const moved =
        kept?.kind === "same" && !isBlank(kept.search) && indentOf(kept.search) !== indentOf(replace[at] ?? "");
      if (moved && misnested) return undefined;
      if (kept) result.push(keep(kept, replace[at] ?? "", (text) => indent(text, row)));
    }
    const old = rows.slice(change.start, change.end);
    const fresh = replace.slice(change.from, change.to);
    const pairs = pairUp(old, fresh);
    if (flattened && fresh.some((text, index) => !isBlank(text) && pairs[index] === undefined)) return undefined;
    if (old.some((gone, index) => gone.kind === "elided" && isEdge(rows, change.start + index))) return undefined;
    const written = fresh.map((text, index) => {
      const pair = pairs[index];
      return rewriteLine(pair === undefined ? undefined : old[pair], indent(text, change.start + (pair ?? -0.4)));
    });
    const lines = written.every((text) => text !== undefined) ? withSkipped(old, written, pairs) : undefined;
    if (!lines) return undefined;
    result.push(lines);
    [row, at] = [change.end, change.to];
  }
  return result.flat();
}

/** Compares SEARCH with REPLACE. A skipped line takes part, so that one which REPLACE has is not written twice. */
function changesOf(rows: readonly Row[], replace: readonly string[]): Change[] | undefined {
  const elides = rows.some(({ kind }) => kind === "elided");
  const keyFor = (text: string) =>
    elides && isPlaceholder(text) ? "\n..." : /\w/.test(text) || isBlank(text) ? keyOf(text) : text.trimEnd();
  const wanted = replace.map(keyFor);
  const quoted = rows.flatMap((row, at) => (row.kind === "skipped" ? [] : [at]));
  const keptQuoted = keptAt(
    quoted.map((at) => keyFor(rows[at]?.search ?? "")),
    wanted,
  );
  const kept = rows.map(() => -1);
  for (const [index, at] of quoted.entries()) kept[at] = keptQuoted[index] ?? -1;
  for (const { start, end, from, to } of gapsIn(kept, replace.length)) {
    const again = keptAt(
      rows.slice(start, end).map((row) => (row.kind === "skipped" ? keyOf(row.search) : "\r")),
      replace.slice(from, to).map(keyOf),
    );
    const code = again.filter(
      (_, index) => rows[start + index]?.kind === "skipped" && !isBlank(rows[start + index]?.search ?? ""),
    );
    const restated = again.some((found, index) => found >= 0 && /\w/.test(rows[start + index]?.search ?? ""));
    if (restated && code.includes(-1)) return undefined;
    if (restated || !code.includes(-1))
      for (const [index, found] of again.entries()) if (found >= 0) kept[start + index] = from + found;
  }
  // Lines that were reflowed together are kept or rewritten together.
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (rows[start]?.kind === "reflowed" && rows[end]?.kind === "reflowed" && rows[end]?.lines.length === 0) end++;
    if (kept.slice(start, end).some((found, index) => found < 0 || found !== (kept[start] ?? 0) + index))
      kept.fill(-1, start, end);
  }
  return gapsIn(kept, replace.length);
}

function gapsIn(kept: readonly number[], length: number): Change[] {
  const gaps: Change[] = [];
  let start = 0;
  let from = 0;
  for (const [end, to] of [...kept, length].entries()) {
    if (to < 0) continue;
    if (end > start || to > from) gaps.push({ start, end, from, to });
    [start, from] = [end + 1, to + 1];
  }
  return gaps;
}

/** Context keeps the file's bytes, unless the change is to its whitespace. */
function keep({ kind, search, lines }: Row, text: string, indent: (text: string) => string): Line[] {
  const [line] = lines;
  if (kind === "invented") return text === search || isBlank(text) ? [] : [newLine(indent(text))];
  if (!line || text === search || kind === "skipped" || kind === "elided" || isBlank(text)) return [...lines];
  const margin = indentOf(text) === indentOf(search) ? indentOf(line.text) : indentOf(indent(text));
  const tailOf = (whole: string) => whole.slice(whole.trimEnd().length);
  if (kind === "same" && line.text.trimStart() === search.trimStart() && tailOf(text) !== tailOf(search))
    return [newLine(margin + text.trimStart())];
  const respelled =
    text.trim() !== search.trim() &&
    (kind !== "same" || search.trim() === line.text.trim() || text.trim() === line.text.trim());
  if (respelled)
    return [
      text.trim() === line.text.trim() && margin === indentOf(line.text) ? line : newLine(margin + text.trimStart()),
    ];
  const old = indentOf(line.text);
  return lines.map((own) =>
    margin === old || !own.text.startsWith(old) ? own : newLine(margin + own.text.slice(old.length)),
  );
}

/** For each new line, the quoted row that it rewrites, if there is one. The pairs are in order. */
function pairUp(old: readonly Row[], fresh: readonly string[]): (number | undefined)[] {
  const quoted = old.flatMap((row, at) =>
    row.kind === "skipped" || isBlank(row.search) ? [] : [{ at, key: keyOf(row.search) }],
  );
  const written = fresh.flatMap((text, at) => (isBlank(text) ? [] : [{ at, key: keyOf(text) }]));
  const pairs: (number | undefined)[] = fresh.map(() => undefined);
  if (quoted.length === written.length) {
    for (const [index, { at }] of written.entries()) pairs[at] = quoted[index]?.at;
  } else if (quoted.length * written.length <= MAX_COMPARISONS) {
    let next = 0;
    for (const row of quoted) {
      const scores = written.map(({ key }, index) => (index < next ? 0 : similarity(row.key, key)));
      const best = Math.max(0, ...scores);
      if (best < PAIRED) continue;
      next = scores.indexOf(best) + 1;
      pairs[written[next - 1]?.at ?? 0] = row.at;
    }
  }
  return pairs;
}

/** A changed line as REPLACE has it, but with the file's look-alikes in the parts that did not change. */
function rewriteLine(row: Row | undefined, text: string): string | undefined {
  const real = row?.lines[0]?.text.trim();
  const quoted = row?.search.trim() ?? "";
  if (!row || real === undefined || real === quoted) return text;
  if (row.kind === "near") return carriesMisquote(quoted, real, text.trim()) ? undefined : text;
  if (row.kind !== "same" || foldCharacters(real) !== foldCharacters(quoted)) return text;
  const { merged, conflicts } = mergeLists(tokensOf(quoted), tokensOf(real), tokensOf(text.trim()));
  return conflicts.length > 0 ? text : indentOf(text) + merged.join("");
}

/** Whether REPLACE repeats code that SEARCH misquoted. Writing it and mending it would both be guesses. */
function carriesMisquote(quoted: string, real: string, written: string): boolean {
  if (isComment(real)) return false;
  const code = (text: string) =>
    tokensOf(
      text
        .replace(/\s(?:\/\/|#) .*/, "")
        .replace(/['`]/g, '"')
        .replace(/;$/, ""),
    )
      .map(keyOf)
      .filter(Boolean);
  const base = code(quoted);
  const theirs = code(written);
  return changesBetween(mergeLists(base, code(real), theirs).merged, theirs).length > 0;
}

function tokensOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}\p{M}_]+|./gsu) ?? [];
}

/** The new lines, with the lines that SEARCH skipped where they belong. */
function withSkipped(
  old: readonly Row[],
  written: readonly string[],
  pairs: readonly (number | undefined)[],
): Line[] | undefined {
  const slots = [...written.map((text): Line[] => [newLine(text)]), []];
  const quoted = old.flatMap((row, at) => (row.kind === "skipped" ? [] : [at]));
  for (let at = old.length - 1; at >= 0; at--) {
    const row = old[at];
    if (row?.kind !== "skipped") continue;
    const isCode = !isBlank(row.search) && !isComment(row.search);
    const before = quoted.findLast((index) => index < at);
    const after = quoted.find((index) => index > at);
    let slot: number | undefined;
    if (before === undefined && after === undefined)
      slot = isCode && written.some((text) => !isBlank(text)) ? undefined : written.length;
    else if (before === undefined || after === undefined) slot = before === undefined ? 0 : written.length;
    else if (pairs.includes(before) && pairs.indexOf(after) === pairs.indexOf(before) + 1) slot = pairs.indexOf(after);
    if (slot !== undefined) slots[slot]?.unshift(...row.lines);
    else if (isCode) return undefined;
  }
  return slots.flat();
}

function isEdge(rows: readonly Row[], at: number): boolean {
  return [rows.slice(0, at), rows.slice(at + 1)].some((side) =>
    side.every(({ kind, search }) => kind === "elided" || isBlank(search)),
  );
}
