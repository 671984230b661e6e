import { plainText } from "../../base/plain-text.js";
import type { ReadBlock } from "../../edit/types.js";
import type { Block, Evidence } from "../../schema/block.js";
import { widthOf } from "../terminal/wrap.js";
import { type ComparedLine, compareLines, differs } from "./line-comparison.js";

/** Characters of a differing line that are shown, around the difference. */
const WINDOW = 64;
/** Lines that are shown on each side of one that differs, and in all. */
const CONTEXT = 2;
const MOST_LINES = 24;
const LONGEST_LINE = 200;

/**
 * How a block stands in its file and why, as lines that are safe for a terminal. `index` counts from 0.
 *
 *     src/money.js, block 1 of 2: no match (unicode). Nearest text, line 2:
 *       file    const prefix = "R$·";     U+00A0 NO-BREAK SPACE
 *       SEARCH  const prefix = "R$ ";     U+0020 SPACE
 *                                 ^
 */
export function describeBlock(block: BlockWithText, index: number, count: number): string {
  const causes = block.causes.length > 0 ? ` (${block.causes.join(", ")})` : "";
  const title = `${blockName(block, index, count)}: ${matchWords(block)}${causes}.`;
  const withLines = block.evidence.filter(({ file, search }) => file && search);
  const notes = new Set(block.evidence.filter((one) => !withLines.includes(one)).map(({ note }) => `  ${note}`));
  const excerpts = withLines.length > 0 ? withLines.map(differingLines) : nearestText(block);
  const lines = [title, ...notes];
  for (const { caption, rows } of excerpts) {
    if (lines.length === 1) lines[0] = `${title} ${caption}`;
    else lines.push(`  ${caption}`);
    lines.push(...rows);
  }
  if (!block.extracted) lines.push("  What it meant cannot be told.");
  return plainText(lines.join("\n"));
}

export function blockName({ path }: Pick<Block, "path">, index: number, count: number): string {
  return `${(path ?? "No file named").replaceAll("\n", "␊")}, block ${index + 1} of ${count}`;
}

type BlockWithText = Block & Partial<Pick<ReadBlock, "search" | "nearest">>;

interface Excerpt {
  caption: string;
  rows: string[];
}

function matchWords({ match, matchLines, kind }: Block): string {
  if (match === "ambiguous") return matchLines ? `matches at lines ${matchLines.join(", ")}` : "several matches";
  if (match) return { exact: "exact match", empty: "empty SEARCH", none: "no match" }[match];
  if (kind === "unread") return "code in no known format";
  return kind === "definition" ? "a definition" : "a whole file";
}

/** The two lines one above the other, with a caret under their first difference. */
function differingLines({ line, file, search }: Evidence): Excerpt {
  const ofFile = [...(file?.text ?? "")];
  const ofSearch = [...(search?.text ?? "")];
  const difference = firstDifference(ofFile, ofSearch);
  const longest = Math.max(ofFile.length, ofSearch.length);
  const from = Math.max(0, Math.min(difference - WINDOW / 2, longest - WINDOW));
  const opening = from > 0 ? "…" : "";
  const shown = (characters: readonly string[], end: number): string =>
    opening + [...visible(characters.join(""))].slice(from, end).join("");
  const window = (characters: readonly string[]): string =>
    shown(characters, from + WINDOW) + (characters.length > from + WINDOW ? "…" : "");
  const width = Math.max(widthOf(window(ofFile)), widthOf(window(ofSearch)));
  const row = (label: string, text: string, names = ""): string =>
    `${labelled(label, text)}${" ".repeat(width - widthOf(text))}     ${names}`.trimEnd();
  return {
    caption: line === undefined ? "Nearest text:" : `Nearest text, line ${line}:`,
    rows: [
      row("file", window(ofFile), file?.characters),
      row("SEARCH", window(ofSearch), search?.characters),
      labelled("", `${" ".repeat(widthOf(shown(ofFile, difference)))}^`),
    ],
  };
}

/** Every line that differs, with a few lines around it: first the file's, then SEARCH's. */
function nearestText(block: BlockWithText): Excerpt[] {
  if (block.match !== "none" || !block.nearest || block.search === undefined) return [];
  const lines = compareLines(block.nearest.text, block.search);
  const isShown = lines.map((_, index) => lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(differs));
  const first = isShown.indexOf(true);
  if (first < 0) return [];
  const last = isShown.lastIndexOf(true);
  const side = (name: keyof ComparedLine): string[] =>
    lines.slice(first, last + 1).flatMap((line, offset) => {
      if (isShown[first + offset]) return line[name] ?? [];
      return isShown[first + offset - 1] ? "…" : [];
    });
  return [
    {
      caption: `Nearest text, line ${block.nearest.line + first}:`,
      rows: [...labelledLines("file", side("file")), ...labelledLines("SEARCH", side("search"))],
    },
  ];
}

function labelledLines(label: string, lines: readonly string[]): string[] {
  const shown = lines
    .slice(0, MOST_LINES)
    .map((line) => visible(line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}…` : line));
  if (lines.length > MOST_LINES) shown.push(`… and ${lines.length - MOST_LINES} more`);
  return shown.map((line, index) => labelled(index === 0 ? label : "", line).trimEnd());
}

function labelled(label: string, text: string): string {
  return `  ${label.padEnd(8)}${text}`;
}

/** Where one is the start of the other, that is the length of the shorter. */
function firstDifference(a: readonly string[], b: readonly string[]): number {
  const index = a.findIndex((item, at) => item !== b[at]);
  return index < 0 ? a.length : index;
}

/** One mark for each character that cannot be seen, so that columns stay where they are. */
function visible(line: string): string {
  const marked = line
    .replaceAll("\t", "→")
    .replaceAll("\r", "␍")
    .replace(/(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu, "·");
  const kept = marked.trimEnd();
  return kept + "·".repeat(marked.length - kept.length);
}
