import { commonest, indentOf, isBlank, type Lines } from "../lines.js";
import type { Row } from "../match/place.js";
import { isComment } from "../placeholder.js";

export interface Indenter {
  /** Gives a line of REPLACE the file's indentation. `near` is the row that it rewrites, or a fraction between two rows. */
  indent(line: string, near: number): string;
  /** SEARCH gives one indentation to all lines, or to some, that the file indents differently. */
  flattened?: boolean;
  misnested?: boolean;
}

/** One line's indentation in SEARCH and in the file. */
interface Level {
  row: number;
  quoted: string;
  real: string;
}

const TAB = 4;
const SAMPLE_LINES = 400;

/**
 * Learns from the rows how the model's indentation maps to the file's. If SEARCH has 2 spaces where the file has 8,
 * and steps by 2 where the file steps by 4, then a new line with 4 spaces gets 12.
 */
export function indenterFor(rows: readonly Row[], replace: Lines, file: Lines): Indenter {
  const levels = rows.flatMap(({ kind, quoted, real: [real] }, row): Level[] =>
    real === undefined || kind === "skipped" || kind === "elided" || isBlank(quoted)
      ? []
      : [{ row, quoted: indentOf(quoted), real: indentOf(real) }],
  );
  const [first] = levels;
  const written = replace.filter((line) => !isBlank(line));
  if (!first || isAlreadyRight(rows, levels, written)) return { indent: (line) => line };
  if (levels.length === 1 && lostOnlyFirstIndent(first, written)) {
    return { indent: (line) => (line === written[0] ? first.real + line : line) };
  }

  const start = rows[0]?.at ?? 0;
  const around = file.slice(Math.max(0, start - SAMPLE_LINES), start + SAMPLE_LINES);
  const tabs = (levels.find(({ real }) => real)?.real ?? around.map(indentOf).find(Boolean) ?? "").startsWith("\t");
  const fileStep = tabs ? TAB : stepOf(around);
  const step = fileStep ?? 1;
  // A step outwards may be several at once, so it shows the model's unit only where it is less than the file's.
  const outwards = stepOf(written.toReversed()) ?? step;
  const scale = scaleOf(levels, stepOf(written) ?? (outwards < step ? outwards : undefined), fileStep);
  const offsetOf = ({ quoted, real }: Level): number => widthOf(real) - widthOf(quoted) * scale;
  const offsets = levels.map(offsetOf);
  const usual = 2 * offsets.filter((offset) => offset === 0).length >= offsets.length ? 0 : commonest(offsets);
  const indent = (line: string, near: number): string => {
    if (isBlank(line)) return line;
    const width = widthOf(indentOf(line));
    const alike = levels.filter(({ quoted }) => widthOf(quoted) === width);
    // A line that is off by itself says nothing about its neighbours.
    const trusted = alike.filter((level) => level.row === near || offsetOf(level) === usual);
    const [model] = (trusted.length > 0 ? trusted : alike).sort(
      (a, b) => Math.abs(a.row - near) - Math.abs(b.row - near),
    );
    if (model) return model.real + line.trimStart();
    const real = Math.max(0, Math.round(width * scale + (usual ?? 0)));
    // A line that is on the file's steps is not moved off them, for the sake of one that was misquoted.
    if (!tabs && width % step === 0 && real % step !== 0) return line;
    return (tabs ? "\t".repeat(Math.floor(real / TAB)) + " ".repeat(real % TAB) : " ".repeat(real)) + line.trimStart();
  };
  const code = levels.filter(({ row }) => !isComment(rows[row]?.quoted ?? ""));
  const reals = new Map(code.map(({ quoted, real }) => [quoted, real]));
  const misnested = code.some(({ quoted, real }) => reals.get(quoted) !== real);
  return { indent, misnested, flattened: misnested && reals.size === 1 };
}

/** Moves a definition to a margin, and to the file's unit of indentation. Lines inside a long string stay as they are. */
export function reindent(lines: Lines, margin: string, listing: Lines, file: Lines): string[] {
  const unitOf = (all: Lines): string =>
    all.some((line) => line.startsWith("\t")) ? "\t" : " ".repeat(stepOf(all) ?? 0);
  const own = indentOf(lines[0] ?? "");
  const from = unitOf(listing);
  const to = unitOf(file.slice(0, 5 * SAMPLE_LINES));
  let quote: string | undefined;
  let isDocstring = false;
  return lines.map((line, at) => {
    const isLiteral = quote !== undefined && !isDocstring;
    for (const [mark] of line.replace(/\\.|\/\/.*|^\s*(?:#|\/?\*).*/g, "").matchAll(/"""|'''|`/g)) {
      if (!quote) isDocstring = line.trimStart().startsWith(mark) && /:\s*$/.test(lines[at - 1] ?? "");
      quote = quote === mark ? undefined : (quote ?? mark);
    }
    if (isLiteral || isBlank(line) || !line.startsWith(own)) return line;
    const indent = indentOf(line).slice(own.length);
    return margin + (from && to ? indent.replaceAll(from, to) : indent) + line.trimStart();
  });
}

function widthOf(indent: string): number {
  return indent.replaceAll("\t", " ".repeat(TAB)).length;
}

/** The commonest step by which a line is indented further than the one before it. */
function stepOf(lines: Lines): number | undefined {
  const widths = lines.filter((line) => !isBlank(line)).map((line) => widthOf(indentOf(line)));
  const steps = widths.map((width, at) => width - (widths[at - 1] ?? width)).filter((step) => step > 1 && step <= 8);
  return commonest(steps.sort((a, b) => a - b));
}

/** SEARCH is indented rightly; or where it is not, REPLACE has what the file has. */
function isAlreadyRight(rows: readonly Row[], levels: readonly Level[], written: Lines): boolean {
  const off = levels.filter(({ quoted, real }) => quoted !== real);
  if (off.length === 0) return true;
  if (indentOf(written[0] ?? "") !== levels[0]?.real) return false;
  const lines = new Set(written.map((line) => line.trimEnd()));
  const repeated = (side: "real" | "quoted"): number =>
    off.filter((level) => {
      const text = rows[level.row]?.quoted.trim() ?? "";
      return /\w/.test(text) && lines.has(level[side] + text);
    }).length;
  if (repeated("real") + repeated("quoted") > 0) return repeated("real") > 2 * repeated("quoted");
  const indents = new Set(written.map(indentOf));
  const isReal = (indent: string): boolean => levels.some(({ real }) => real === indent);
  return (
    off[0] === levels[0] ||
    (off.some(({ real }) => indents.has(real)) && off.every(({ quoted }) => !indents.has(quoted) || isReal(quoted)))
  );
}

/** The block starts at a line's first character, and its other lines have their full indentation. */
function lostOnlyFirstIndent({ quoted, real }: Level, [top = "", ...rest]: Lines): boolean {
  if (quoted !== "" || indentOf(top) !== "" || rest.length === 0 || !rest.every((line) => line.startsWith(real)))
    return false;
  return /[:{([]\s*$/.test(top) ? indentOf(rest[0] ?? "").length > real.length : indentOf(rest[0] ?? "") === real;
}

/** How many of the file's columns one of the model's stands for: as the rows show it, or else as the two steps do. */
function scaleOf(levels: readonly Level[], quotedStep: number | undefined, realStep: number | undefined): number {
  // A step of 8 is more often a continued line than another unit.
  const expected = quotedStep && realStep && quotedStep !== 8 ? realStep / quotedStep : 1;
  const measured = levels
    .map(({ quoted, real }, at) => {
      const previous = levels[at - 1] ?? { quoted, real };
      return (widthOf(real) - widthOf(previous.real)) / (widthOf(quoted) - widthOf(previous.quoted));
    })
    .filter((ratio) => [0.25, 0.5, 1, 2, 4, expected].includes(ratio));
  if (measured.length === 0 || measured.includes(expected) || (quotedStep && quotedStep === realStep)) return expected;
  return measured.includes(1) ? 1 : (commonest(measured) ?? 1);
}
