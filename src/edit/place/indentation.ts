import { indentOf, isBlank, type Line } from "../document.js";
import type { Row } from "../match/rows.js";
import { isComment } from "../placeholder.js";

/** Gives a line of REPLACE the file's indentation. `near` is the row that it rewrites, or a fraction between two rows. */
export type Indenter = (text: string, near: number) => string;

/** For a REPLACE that needs no correction. */
export const AS_WRITTEN: Indenter = (text) => text;

interface Level {
  row: number;
  quoted: string;
  real: string;
}

const TAB = 4;
const SAMPLE = 400;

/** Learns from the rows how the model's indentation maps to the file's. */
export function indenterFor(rows: readonly Row[], replace: readonly string[], file: readonly Line[]): Indenter {
  const levels = levelsOf(rows);
  const [first] = levels;
  if (!first || levels.every(({ quoted, real }) => quoted === real)) return AS_WRITTEN;
  const written = replace.filter((text) => !isBlank(text));
  if (isAlreadyRight(rows, levels, written)) return AS_WRITTEN;
  if (levels.length === 1 && lostOnlyFirstIndent(first, written))
    return (text) => (text === written[0] ? first.real + text : text);

  const around = file
    .slice(Math.max(0, (rows[0]?.at ?? 0) - SAMPLE), (rows[0]?.at ?? 0) + SAMPLE)
    .map(({ text }) => text);
  const tabs = (levels.find(({ real }) => real)?.real ?? around.map(indentOf).find(Boolean) ?? "").startsWith("\t");
  const scale = scaleOf(levels, stepOf(written), tabs ? TAB : stepOf(around));
  // A line that is off by itself says nothing about the levels around it.
  const offsetOf = ({ quoted, real }: Level) => widthOf(real) - widthOf(quoted) * scale;
  const offsets = levels.map(offsetOf);
  const usual = 2 * offsets.filter((offset) => offset === 0).length >= offsets.length ? 0 : modeOf(offsets);
  return (text, near) => {
    if (isBlank(text)) return text;
    const width = widthOf(indentOf(text));
    const distance = (level: Level) => {
      const gap = width - widthOf(level.quoted);
      const stray = offsetOf(level) === usual || (gap === 0 && level.row === near) ? 0 : gap === 0 ? 0.5 : 2000;
      return (stray + (gap >= 0 ? gap : 1000 - gap)) * 1e6 + Math.abs(level.row - near);
    };
    const level = levels.reduce((best, other) => (distance(other) < distance(best) ? other : best));
    if (widthOf(level.quoted) === width) return level.real + text.trimStart();
    const real = Math.max(0, widthOf(level.real) + Math.round((width - widthOf(level.quoted)) * scale));
    return (tabs ? "\t".repeat(Math.floor(real / TAB)) + " ".repeat(real % TAB) : " ".repeat(real)) + text.trimStart();
  };
}

/** Whether SEARCH gives one indentation to lines that the file indents differently. */
export function isFlattened(rows: readonly Row[]): boolean {
  const levels = levelsOf(rows);
  return new Set(levels.map(({ quoted }) => quoted)).size === 1 && new Set(levels.map(({ real }) => real)).size > 1;
}

/** Whether SEARCH has the nesting of its code wrong, and not only its margin or its unit. */
export function isMisnested(rows: readonly Row[]): boolean {
  const reals = new Map<string, string>();
  return levelsOf(rows).some(({ row, quoted, real }) => {
    if (isComment(rows[row]?.search ?? "")) return false;
    if (!reals.has(quoted)) reals.set(quoted, real);
    return reals.get(quoted) !== real;
  });
}

export function widthOf(indent: string): number {
  return indent.replaceAll("\t", " ".repeat(TAB)).length;
}

/** The most common step by which a line is indented further than the one before it. */
export function stepOf(texts: readonly string[]): number | undefined {
  const widths = texts.filter((text) => !isBlank(text)).map((text) => widthOf(indentOf(text)));
  return modeOf(widths.map((width, at) => width - (widths[at - 1] ?? width)).filter((step) => step > 1 && step <= 8));
}

function levelsOf(rows: readonly Row[]): Level[] {
  return rows.flatMap(({ kind, search, lines: [line] }, row) =>
    line && kind !== "skipped" && kind !== "elided" && !isBlank(search)
      ? [{ row, quoted: indentOf(search), real: indentOf(line.text) }]
      : [],
  );
}

/** Only SEARCH was indented wrongly: where it is off, REPLACE has what the file has. */
function isAlreadyRight(rows: readonly Row[], levels: readonly Level[], written: readonly string[]): boolean {
  const off = levels.filter(({ quoted, real }) => quoted !== real);
  const exact = new Set(written.map((text) => text.trimEnd()));
  const trimmed = new Set(written.map((text) => text.trim()));
  const shared = off
    .map(({ row, real, quoted }) => ({ real, quoted, text: rows[row]?.search.trim() ?? "" }))
    .filter(({ text }) => trimmed.has(text) && /\w/.test(text));
  const startsRight = indentOf(written[0] ?? "") === levels[0]?.real;
  const count = (side: "real" | "quoted") => shared.filter((line) => exact.has(line[side] + line.text)).length;
  if (shared.length > 0) return startsRight && count("real") > 2 * count("quoted");
  const indents = new Set(written.map(indentOf));
  if (off[0] === levels[0]) return startsRight;
  return (
    startsRight &&
    off.every(({ quoted }) => !indents.has(quoted) || levels.some(({ real }) => real === quoted)) &&
    off.some(({ real }) => indents.has(real))
  );
}

/** The block starts at a line's first character, and its other lines have their full indentation. */
function lostOnlyFirstIndent({ quoted, real }: Level, [top = "", ...rest]: readonly string[]): boolean {
  if (quoted !== "" || indentOf(top) !== "" || rest.length === 0 || !rest.every((text) => text.startsWith(real)))
    return false;
  return /[:{([]\s*$/.test(top) ? indentOf(rest[0] ?? "").length > real.length : indentOf(rest[0] ?? "") === real;
}

function scaleOf(levels: readonly Level[], quotedStep: number | undefined, realStep: number | undefined): number {
  const ratios = levels.slice(1).map(({ quoted, real }, at) => {
    const previous = levels[at];
    return previous ? (widthOf(real) - widthOf(previous.real)) / (widthOf(quoted) - widthOf(previous.quoted)) : 0;
  });
  const measured = ratios.filter((ratio) => [0.25, 0.5, 1, 2, 4, (realStep ?? 1) / (quotedStep ?? 1)].includes(ratio));
  const [{ quoted = "", real = "" } = {}] = levels;
  const steps = quotedStep && realStep ? realStep / quotedStep : 1;
  // A step of 8 in a file of 4 is more often a continued line than another unit.
  const expected = quotedStep === 8 && widthOf(real) !== widthOf(quoted) * steps ? 1 : steps;
  return measured.length === 0 || (quotedStep !== undefined && quotedStep === realStep) || measured.includes(expected)
    ? expected
    : measured.includes(1)
      ? 1
      : (modeOf(measured) ?? 1);
}

function modeOf(values: readonly number[]): number | undefined {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0];
}
