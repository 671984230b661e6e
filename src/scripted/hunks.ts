import { diffArrays } from "diff";
import { type FileChange, isBlank } from "./change.js";

/** A line that is kept, removed or added. */
export interface Line {
  mark: " " | "-" | "+";
  text: string;
}

/** A span of a file's marked lines. */
interface Span {
  from: number;
  to: number;
}

/** A change in pieces, each with enough context to stand in one place only, before and after the earlier pieces. */
export function hunksOf(change: FileChange, context: number): Line[][] {
  const lines = markedLines(change.before, change.after);
  let spans = lines.flatMap((line, at) => (line.mark === " " ? [] : [{ from: at - context, to: at + 1 + context }]));
  for (;;) {
    spans = joined(spans.map((span) => withoutBlankEdges(span, lines)));
    const vague = spans.find((span) => !isUnique(span, lines) && (span.from > 0 || span.to < lines.length));
    if (!vague) return spans.map(({ from, to }) => lines.slice(from, to));
    vague.from -= 1;
    vague.to += 1;
  }
}

export function markedLines(before: string[], after: string[]): Line[] {
  return diffArrays(before, after).flatMap((part) => marked(part.added ? "+" : part.removed ? "-" : " ", part.value));
}

export function marked(mark: Line["mark"], texts: readonly string[]): Line[] {
  return texts.map((text) => ({ mark, text }));
}

export function searchOf(lines: readonly Line[]): string[] {
  return lines.filter((line) => line.mark !== "+").map((line) => line.text);
}

export function replaceOf(lines: readonly Line[]): string[] {
  return lines.filter((line) => line.mark !== "-").map((line) => line.text);
}

/** Where `wanted` starts in `lines`, whatever the whitespace around each line. */
export function placesOf(wanted: readonly string[], lines: readonly string[]): number[] {
  return [...lines.keys()].filter((at) => wanted.every((text, offset) => lines[at + offset]?.trim() === text.trim()));
}

function isUnique({ from, to }: Span, lines: Line[]): boolean {
  const search = searchOf(lines.slice(from, to));
  const halfDone = [...replaceOf(lines.slice(0, from)), ...searchOf(lines.slice(from))];
  return search.length > 0 && [searchOf(lines), halfDone].every((file) => placesOf(search, file).length === 1);
}

/** Models begin and end a quotation on a line with text. */
function withoutBlankEdges(span: Span, lines: Line[]): Span {
  let from = Math.max(span.from, 0);
  let to = Math.min(span.to, lines.length);
  const blankAt = (edge: 0 | -1): boolean =>
    [searchOf, replaceOf].some((side) => isBlank(side(lines.slice(from, to)).at(edge) ?? ""));
  while (from > 0 && blankAt(0)) from -= 1;
  while (to < lines.length && blankAt(-1)) to += 1;
  return { from, to };
}

function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && span.from <= last.to) last.to = Math.max(last.to, span.to);
    else result.push({ ...span });
  }
  return result;
}
