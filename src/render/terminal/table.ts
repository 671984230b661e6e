import { plainText } from "../../base/plain-text.js";
import { type Cell, type Table, textOf, toneOf } from "../parts.js";
import { type FittedColumn, fitColumns, GAP } from "./column-widths.js";
import { DEFAULT_WIDTH, paint, type TerminalOptions } from "./paint.js";
import { widthOf, wrap } from "./wrap.js";

/** A table for a terminal, with no final newline. Cells are made plain text, and nothing is cut off. */
export function renderTable({ header, rows, align = "" }: Table, options: TerminalOptions = {}): string {
  const width = options.width ?? DEFAULT_WIDTH;
  const indent = rows.some((row) => typeof row === "string") ? "  " : "";
  const heads = header.map((text) => plainCell({ text, tone: "quiet" }));
  const body = rows.map((row) => (typeof row === "string" ? plainText(row) : row.map(plainCell)));
  const cellRows = body.filter((row) => typeof row !== "string");
  const columnTexts = header.map((_, index) => cellRows.map((row) => textOf(row[index] ?? "")));
  const sets = fitColumns(heads.map(textOf), columnTexts, width - indent.length).map((columns) => {
    const layout = { columns, align, indent, options };
    const headerLines = header.some(Boolean) ? rowLines(heads, layout, "bottom") : [];
    const bodyLines = body.flatMap((row) =>
      typeof row === "string"
        ? wrap(row, width).map((line) => paint(line, "strong", options))
        : bodyRowLines(row, layout, width),
    );
    return [...headerLines, ...bodyLines].join("\n");
  });
  return sets.join("\n\n");
}

interface Layout {
  columns: readonly FittedColumn[];
  align: string;
  indent: string;
  options: TerminalOptions;
}

function plainCell(cell: Cell): Cell {
  return { text: plainText(textOf(cell)).replaceAll("\t", " "), tone: toneOf(cell) };
}

/** A name that is too long for the first column gets a line to itself, so that it can still be copied. */
function bodyRowLines([first = "", ...others]: readonly Cell[], layout: Layout, width: number): string[] {
  const { columns, indent, options } = layout;
  const name = textOf(first);
  const isOneWord = /^ *\S+$/.test(name);
  const standsAlone = isOneWord && widthOf(name) > (columns[0]?.width ?? 0) && widthOf(indent + name) <= width;
  if (!standsAlone) return rowLines([first, ...others], layout, "top");
  return [indent + paint(name, toneOf(first), options), ...rowLines(["", ...others], layout, "top")];
}

/** `edge` is where a cell stands that has fewer lines than its row. */
function rowLines(row: readonly Cell[], { columns, align, indent, options }: Layout, edge: "top" | "bottom"): string[] {
  const cells = columns.map(({ index, width }) => {
    const cell = row[index] ?? "";
    return { lines: wrap(textOf(cell), width), tone: toneOf(cell), width, right: align[index] === "r" };
  });
  const height = Math.max(...cells.map(({ lines }) => lines.length));
  return Array.from({ length: height }, (_, line) => {
    const pieces = cells.map(({ lines, tone, width, right }) => {
      const text = lines[edge === "top" ? line : line - (height - lines.length)] ?? "";
      const padding = " ".repeat(Math.max(0, width - widthOf(text)));
      return right ? padding + paint(text, tone, options) : paint(text, tone, options) + padding;
    });
    return (indent + pieces.join(" ".repeat(GAP))).trimEnd();
  });
}
