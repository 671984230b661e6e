import { foldCharacters } from "./characters.js";
import { keptAt } from "./difference.js";

/** Text as a model sees it: lines without their ends, and no byte-order mark. */
export type Lines = readonly string[];

const LINE_END = /\r\n|\n|\r/g;

export function linesOf(text: string): string[] {
  const lines = text.replace(/^\ufeff/, "").split(text.includes("\r") ? LINE_END : "\n");
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

export function joinLines(lines: Lines): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** New lines for a file, saved as the file was: with its byte-order mark, its line ends and its way of ending. */
export function saveLike(original: string, lines: Lines): string {
  const ends = original.includes("\r") ? (original.match(LINE_END) ?? []) : [];
  const usual = commonest(ends) ?? "\n";
  const kept = ends.some((end) => end !== usual) ? keptAt(lines, linesOf(original)) : [];
  const text = lines.map((line, at) => line + (ends[kept[at] ?? -1] ?? usual)).join("");
  const endsOpen = /[^\r\n\ufeff]/.test(original.slice(-1)) && lines.at(-1) !== "";
  return (original.startsWith("\ufeff") ? "\ufeff" : "") + (endsOpen ? text.replace(/\r?\n$|\r$/, "") : text);
}

export function splice(lines: Lines, start: number, end: number, fresh: Lines): string[] {
  return lines.slice(0, start).concat(fresh, lines.slice(end));
}

/** A line without its whitespace and look-alike characters; "" for a blank line. */
export function keyOf(line: string): string {
  return foldCharacters(line).replace(/\s+/g, "");
}

/** The keys of the lines that have a letter or a digit. */
export function substanceOf(lines: Lines): string[] {
  return lines.filter((line) => /[\p{L}\p{N}]/u.test(line)).map(keyOf);
}

/** The share of the first text's lines that the second has too. */
export function shareOf(lines: Lines, others: Lines): number {
  const own = substanceOf(lines);
  const known = new Set(substanceOf(others));
  return own.filter((key) => known.has(key)).length / Math.max(1, own.length);
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

export function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

/** An odd space before a line is more often the mark of a diff than a part of its indentation. */
export function isOddlyIndented(line: string): boolean {
  return /^ (?: {2})*[^ ]/.test(line);
}

/** The whitespace at the end of a line. */
export function tailOf(line: string): string {
  return line.slice(line.trimEnd().length);
}

export function sameLines(a: Lines, b: Lines): boolean {
  return a.length === b.length && a.every((line, at) => line === b[at]);
}

/** Whether two texts differ at most in blank lines, and in the whitespace around their lines. */
export function sameButForWhitespace(a: string, b: string): boolean {
  const trimmed = (text: string): Lines => linesOf(text).flatMap((line) => line.trim() || []);
  return sameLines(trimmed(a), trimmed(b));
}

/** Without the blank lines at either end. */
export function trimBlank(lines: Lines): string[] {
  const first = lines.findIndex((line) => !isBlank(line));
  return first < 0 ? [] : lines.slice(first, lines.findLastIndex((line) => !isBlank(line)) + 1);
}

/** Where both sides of a joint have blank lines, the old ones are enough. */
export function joinAround(head: Lines, kept: Lines, tail: Lines): Lines {
  const top = isBlank(kept[0] ?? "x") ? trimBlank(["x", ...head]).slice(1) : head;
  const bottom = isBlank(kept.at(-1) ?? "x") ? trimBlank([...tail, "x"]).slice(0, -1) : tail;
  return [...top, ...kept, ...bottom];
}

export function withoutBlank(lines: Lines): string[] {
  return lines.filter((line) => !isBlank(line));
}

/** How many brackets the lines leave open. */
export function openBrackets(lines: Lines): number {
  const text = lines.join("\n");
  return (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
}

/** Every index at which `wanted` starts in `lines`. Knuth-Morris-Pratt keeps it linear where lines repeat. */
export function occurrences(lines: Lines, wanted: Lines): number[] {
  if (wanted.length === 0) return [];
  const fallback = [0];
  const advance = (matched: number, line: string | undefined): number => {
    while (matched > 0 && wanted[matched] !== line) matched = fallback[matched - 1] ?? 0;
    return wanted[matched] === line ? matched + 1 : 0;
  };
  for (const line of wanted.slice(1)) fallback.push(advance(fallback.at(-1) ?? 0, line));
  const found: number[] = [];
  let matched = 0;
  for (let at = 0; at < lines.length; at++) {
    matched = advance(matched, lines[at]);
    if (matched === wanted.length) found.push(at + 1 - matched);
  }
  return found;
}

/** The offset at which each line starts when they are joined by `gap` characters and, last, the total length. */
export function startsOf(lines: Lines, gap: number): number[] {
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + gap);
  return starts;
}

/** The last line that starts at or before an offset. */
export function lineAt(starts: readonly number[], offset: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Of equally common values, the first. */
export function commonest<Value>(values: readonly Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
