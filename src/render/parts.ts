import type { Selection } from "./selections.js";

/** A piece of a document, in no format yet. All its text is plain: each format escapes it. */
export type Part =
  | { kind: "heading"; text: string }
  | { kind: "text"; text: string; tone?: Tone }
  | { kind: "note"; text: string }
  | { kind: "code"; text: string; language?: "diff" | "yaml" | "sh" }
  | ({ kind: "table" } & Table);

export interface Table {
  header: string[];
  /** A row given as one string is a heading across all the columns. */
  rows: (Cell[] | string)[];
  /** For each column, `l` or `r`. Left where it is not given. */
  align?: string;
}

/** `trials` are those that a count stands for, and `trial` is the id that a cell names. The page links to them. */
export type Cell = string | { text: string; tone?: Tone; trials?: Selection; trial?: string };

/** What a figure or word means for the reader. Formats add colour for it, never in place of words. */
export type Tone = "good" | "lost" | "bad" | "quiet" | "strong";

export function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

export function toneOf(cell: Cell): Tone | undefined {
  return typeof cell === "string" ? undefined : cell.tone;
}

export function aside(text: string): Part {
  return { kind: "text", text, tone: "quiet" };
}

export function command(text: string): Part {
  return { kind: "code", text, language: "sh" };
}

/** Nothing at all where the table has no rows. */
export function section(title: string, table: Table, ...after: Part[]): Part[] {
  return table.rows.length > 0 ? [{ kind: "heading", text: title }, { kind: "table", ...table }, ...after] : [];
}

/** For a table whose first columns are words, and whose others are figures. */
export function figuresAfter(wordColumns: number, header: readonly string[]): string {
  return "l".repeat(wordColumns).padEnd(header.length, "r");
}

const TONES: Readonly<Record<string, Tone>> = { pass: "good", format: "lost", logic: "bad", both: "bad" };

export function verdictTone(verdict: string): Tone {
  return TONES[verdict] ?? "quiet";
}

/** A zero fades, so that the counts that matter stand out. */
export function countCell(count: number, tone?: Tone, trials?: Selection): Cell {
  return count === 0 ? { text: "0", tone: "quiet" } : { text: String(count), tone, trials };
}
