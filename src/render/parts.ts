/** What a figure or word means for the reader. Formats add colour for it, never in place of words. */
export type Tone = "good" | "lost" | "bad" | "quiet" | "strong";

export type Cell = string | { text: string; tone: Tone };

export interface Table {
  header: string[];
  /** A row given as one string is a heading across all the columns. */
  rows: (Cell[] | string)[];
  /** For each column, `l` or `r`. Left where it is not given. */
  align?: string;
}

/** A piece of a page, in no format yet. All its text is plain: each format escapes it. */
export type Part =
  | { kind: "heading"; text: string }
  | { kind: "text"; text: string; tone?: Tone }
  | { kind: "note"; text: string }
  | { kind: "code"; text: string; language?: "diff" | "yaml" }
  | ({ kind: "table" } & Table);

export function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

export function aside(text: string): Part {
  return { kind: "text", text, tone: "quiet" };
}

/** Nothing at all where the table has no rows. */
export function section(title: string, table: Table, ...after: Part[]): Part[] {
  return table.rows.length > 0 ? [{ kind: "heading", text: title }, { kind: "table", ...table }, ...after] : [];
}

const TONES: Readonly<Record<string, Tone>> = { pass: "good", format: "lost", logic: "bad", both: "bad" };

export function verdictTone(verdict: string): Tone {
  return TONES[verdict] ?? "quiet";
}

/** A zero fades, so that the counts that matter stand out. */
export function countCell(count: number, tone?: Tone): Cell {
  const shown = count === 0 ? "quiet" : tone;
  return shown ? { text: String(count), tone: shown } : String(count);
}
