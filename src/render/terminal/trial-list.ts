import type { TrialRow } from "../../analysis/rows.js";
import { causesOf } from "../../schema/scoring.js";
import { modelLabel } from "../figures.js";
import { type Cell, verdictTone } from "../parts.js";
import type { TerminalOptions } from "./paint.js";
import { renderTable } from "./table.js";
import { widthOf } from "./wrap.js";

const HEADER = ["verdict", "first", "checks", "rounds", "blame", "causes"];

/** One line a trial. Where that is too wide, each id stands on a line of its own, so that it can still be copied. */
export function trialList(rows: readonly TrialRow[], options: TerminalOptions): string {
  const table = { header: ["trial", ...HEADER], align: "lllrr", rows: rows.map((row) => [row.id, ...cellsOf(row)]) };
  const lines = renderTable(table, { ...options, width: Infinity });
  if (lines.split("\n").every((line) => widthOf(line) <= (options.width ?? Infinity))) return lines;
  return renderTable({ header: HEADER, align: "llrr", rows: rows.flatMap((row) => [row.id, cellsOf(row)]) }, options);
}

function cellsOf(row: TrialRow): Cell[] {
  return [
    { text: row.verdict, tone: verdictTone(row.verdict) },
    row.firstVerdict,
    `${row.checks.passed}/${row.checks.total}`,
    String(row.rounds.length),
    row.loss?.blame ?? "",
    `${causesOf(row).join(", ")}${modelLabel(row) === row.model ? "" : " (scripted)"}`.trim(),
  ];
}
