import { plainText } from "../../base/plain-text.js";
import { type Cell, type Table, textOf } from "../parts.js";
import { paint, type TerminalOptions } from "./paint.js";
import { widthOf, wrap } from "./wrap.js";

const GAP = "  ";

/**
 * A table for a terminal, with no final newline. Cells are made plain text. To fit the width it wraps cells at
 * spaces, then repeats the first column with the columns that are left over. Nothing is cut off.
 */
export function renderTable({ header, rows, align = "" }: Table, options: TerminalOptions = {}): string {
  const width = options.width ?? 80;
  const indent = rows.some((row) => typeof row === "string") ? GAP : "";
  const heads = header.map((text): Cell => ({ text, tone: "quiet" }));
  const lines = [...(header.some(Boolean) ? [heads] : []), ...rows].map((row) =>
    typeof row === "string" ? plainText(row) : row.map(plainCell),
  );
  const cells = lines.filter((row) => typeof row !== "string");
  const columns = header.map((_, index) =>
    measure(
      cells.map((row) => textOf(row[index] ?? "")),
      header[index] ?? "",
    ),
  );
  return split(columns, width - indent.length)
    .map((shown) => {
      const widths = fit(
        shown.map((index) => columns[index] ?? EMPTY),
        width - indent.length,
      );
      const aligned = shown.map((index) => align[index] === "r");
      return lines
        .flatMap((row) => {
          if (typeof row === "string") return wrap(row, width).map((line) => paint(line, "strong", options));
          const chosen = shown.map((index) => row[index] ?? "");
          return renderRow(chosen, widths, aligned, row === lines[0] && header.some(Boolean), options).map((line) =>
            (indent + line).trimEnd(),
          );
        })
        .join("\n");
    })
    .join("\n\n");
}

/** The widths at which nothing wraps, the header takes two lines, only the header wraps, and the least that reads well. */
interface Column {
  whole: number;
  twoLines: number;
  body: number;
  least: number;
}

const EMPTY: Column = { whole: 0, twoLines: 0, body: 0, least: 0 };

function plainCell(cell: Cell): Cell {
  const text = plainText(textOf(cell)).replaceAll("\t", " ");
  return typeof cell === "string" ? text : { text, tone: cell.tone };
}

function measure(texts: readonly string[], head: string): Column {
  const widest = (some: readonly string[], at: RegExp): number =>
    some.reduce((most, text) => text.split(at).reduce((inner, piece) => Math.max(inner, widthOf(piece)), most), 0);
  const word = widest(texts, /\s/);
  const body = Math.max(widest(texts.slice(head === "" ? 0 : 1), /\n/), word);
  const whole = Math.max(body, widest(texts, /\n/));
  let twoLines = body;
  while (twoLines < whole && wrap(head, twoLines).length > 2) twoLines++;
  return { whole, twoLines, body, least: Math.max(Math.min(body, 22), Math.min(40, word)) };
}

/** Sets of columns that fit side by side, each led by the first. */
function split(columns: readonly Column[], width: number): number[][] {
  const sets = [[0]];
  const first = columns[0]?.least ?? 0;
  let used = first;
  for (const [index, { least }] of [...columns.entries()].slice(1)) {
    if (used + GAP.length + least > width && used > first) {
      sets.push([0]);
      used = first;
    }
    sets.at(-1)?.push(index);
    used += GAP.length + least;
  }
  return sets;
}

function fit(columns: readonly Column[], width: number): number[] {
  const widths = columns.map(({ whole }) => whole);
  let excess = widths.reduce((total, one) => total + one + GAP.length, -GAP.length) - width;
  const stages = (["twoLines", "body", "least"] as const).map((stage) => columns.map((column) => column[stage]));
  for (const floors of [...stages, columns.map(() => 4)]) {
    for (; excess > 0; excess--) {
      const slack = widths.map((one, index) => one - (floors[index] ?? 0));
      const index = slack.indexOf(Math.max(...slack));
      if ((slack[index] ?? 0) <= 0) break;
      widths[index] = (widths[index] ?? 0) - 1;
    }
  }
  return widths;
}

function renderRow(
  cells: Cell[],
  widths: number[],
  right: boolean[],
  isHeader: boolean,
  options: TerminalOptions,
): string[] {
  const wrapped = cells.map((cell, index) => wrap(textOf(cell), widths[index] ?? 0));
  const height = Math.max(...wrapped.map(({ length }) => length));
  return Array.from({ length: height }, (_, line) =>
    cells
      .map((cell, index) => {
        const own = wrapped[index] ?? [];
        const text = own[isHeader ? line - height + own.length : line] ?? "";
        const padding = " ".repeat(Math.max(0, (widths[index] ?? 0) - widthOf(text)));
        const painted = paint(text, typeof cell === "string" ? undefined : cell.tone, options);
        return right[index] ? padding + painted : painted + padding;
      })
      .join(GAP),
  );
}
