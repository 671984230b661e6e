import { widthOf, wrap } from "./wrap.js";

/** Columns between two cells. */
export const GAP = 2;

/** A column, by its place in the table, and the width that it gets. */
export interface FittedColumn {
  index: number;
  width: number;
}

/**
 * Fits columns into a width, as one or more sets that are printed one below the other.
 *
 * Columns give way in stages, the roomiest first: a header goes on two lines, then on more, then cells wrap. Columns
 * that do not fit even then start another set, which repeats the first column. With room for 12, the columns `id`,
 * `first` and `second` become the sets `id first` and `id second`.
 */
export function fitColumns(headers: readonly string[], cells: readonly string[][], width: number): FittedColumn[][] {
  const columns = headers.map((header, index) => measure(index, header, cells[index] ?? []));
  return splitIntoSets(columns, width).map((set) => shrink(set, width));
}

interface Column {
  index: number;
  /** The width at which nothing wraps. */
  whole: number;
  /** The narrower widths of each stage. */
  headerOnTwoLines: number;
  cellsWhole: number;
  readable: number;
  narrowest: number;
}

const STAGES = ["headerOnTwoLines", "cellsWhole", "readable", "narrowest"] as const;

/** Cells are wrapped to this width before a table is split, and words are kept whole up to the second. */
const READABLE = 22;
const LONGEST_WORD = 40;
const NARROWEST = 4;

function measure(index: number, header: string, cells: readonly string[]): Column {
  const word = widestPiece([header, ...cells], /\s/);
  const cellsWhole = Math.max(word, widestPiece(cells, /\n/));
  const whole = Math.max(cellsWhole, widestPiece([header], /\n/));
  let headerOnTwoLines = cellsWhole;
  while (headerOnTwoLines < whole && wrap(header, headerOnTwoLines).length > 2) headerOnTwoLines++;
  const readable = Math.max(Math.min(cellsWhole, READABLE), Math.min(word, LONGEST_WORD));
  return { index, whole, headerOnTwoLines, cellsWhole, readable, narrowest: NARROWEST };
}

function widestPiece(texts: readonly string[], separator: RegExp): number {
  return texts.flatMap((text) => text.split(separator)).reduce((widest, piece) => Math.max(widest, widthOf(piece)), 0);
}

function splitIntoSets([first, ...others]: readonly Column[], width: number): Column[][] {
  if (!first) return [];
  const sets = [[first]];
  let used = first.readable;
  for (const column of others) {
    if (used + GAP + column.readable > width && used > first.readable) {
      sets.push([first]);
      used = first.readable;
    }
    sets.at(-1)?.push(column);
    used += GAP + column.readable;
  }
  return sets;
}

function shrink(columns: readonly Column[], width: number): FittedColumn[] {
  const fitted = columns.map((column) => ({ ...column, width: column.whole }));
  let excess = fitted.reduce((total, column) => total + column.width + GAP, -GAP) - width;
  for (const stage of STAGES) {
    const slack = (column: Column & FittedColumn): number => column.width - column[stage];
    for (; excess > 0; excess--) {
      const roomiest = fitted.reduce((best, column) => (slack(column) > slack(best) ? column : best));
      if (slack(roomiest) <= 0) break;
      roomiest.width--;
    }
  }
  return fitted;
}
