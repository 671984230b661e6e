import { plainText } from "../base/plain-text.js";
import type { ReadBlock } from "../edit/types.js";
import type { Block, Evidence } from "../schema/block.js";

/** Columns of a differing line that are shown, around the difference. */
const WINDOW = 64;
const MOST_NEAREST_LINES = 8;

const MATCH_WORDS = { exact: "exact match", ambiguous: "several matches", empty: "empty SEARCH", none: "no match" };

/** What a block did and why, as lines that are safe for a terminal. `index` counts from 0. */
export function describeBlock(block: Block | ReadBlock, index: number, count: number): string {
  const what = block.match ? MATCH_WORDS[block.match] : block.kind === "definition" ? "a definition" : "a whole file";
  const causes = block.causes.length > 0 ? ` (${block.causes.join(", ")})` : "";
  const title = `${(block.path ?? "No file named").replaceAll("\n", "␊")}, block ${index + 1} of ${count}: ${what}${causes}.`;
  const pairs = block.evidence.filter(({ file, search }) => file && search);
  const notes = [...new Set(block.evidence.filter((one) => !pairs.includes(one)).map(({ note }) => `  ${note}`))];
  const excerpts = pairs.length > 0 ? pairs.map(differingLines) : nearestText(block);
  const lines = [title, ...notes];
  for (const [place, [caption = "", ...rest]] of excerpts.entries()) {
    if (place === 0 && notes.length === 0) lines[0] += ` ${caption}`;
    else lines.push(`  ${caption}`);
    lines.push(...rest);
  }
  if (!block.extracted) lines.push("  What it meant cannot be told.");
  return plainText(lines.join("\n"));
}

function differingLines({ line, file, search }: Evidence): string[] {
  const ofFile = [...(file?.text ?? "")];
  const ofSearch = [...(search?.text ?? "")];
  const differs = ofFile.findIndex((character, at) => character !== ofSearch[at]);
  const at = differs < 0 ? ofFile.length : differs;
  const from = Math.max(0, Math.min(at - WINDOW / 2, Math.max(ofFile.length, ofSearch.length) - WINDOW));
  const excerpt = (characters: readonly string[]): string[] => [
    ...(from > 0 ? ["…"] : []),
    ...[...visible(characters.join(""))].slice(from, from + WINDOW),
    ...(characters.length > from + WINDOW ? ["…"] : []),
  ];
  const above = excerpt(ofFile);
  const below = excerpt(ofSearch);
  const width = Math.max(columns(above), columns(below));
  const row = (label: string, shown: string[], names = ""): string =>
    `  ${label}  ${shown.join("")}${" ".repeat(width - columns(shown))}     ${names}`.trimEnd();
  return [
    `Nearest text${line === undefined ? "" : `, line ${line}`}:`,
    row("file  ", above, file?.characters),
    row("SEARCH", below, search?.characters),
    `${" ".repeat(10 + columns(above.slice(0, at - from + Math.sign(from))))}^`,
  ];
}

function nearestText(block: Block | ReadBlock): string[][] {
  if (block.match !== "none" || !("nearest" in block) || !block.nearest) return [];
  const linesOf = (text: string): string[] => text.replace(/\r?\n$/, "").split(/\r?\n/);
  const file = linesOf(block.nearest.text);
  const search = linesOf(block.search);
  const differs = search.findIndex((line, at) => line !== file[at]);
  const from = Math.max(0, Math.min(differs - 2, Math.max(file.length, search.length) - MOST_NEAREST_LINES));
  const excerpt = (label: string, lines: readonly string[]): string[] => {
    const more = lines.length - from - MOST_NEAREST_LINES;
    const shown = lines
      .slice(from, from + MOST_NEAREST_LINES)
      .map((line) => visible(line.length > 200 ? `${line.slice(0, 200).toWellFormed()}…` : line));
    return [...shown, ...(more > 0 ? [`… and ${more} more`] : [])].map((line, at) =>
      `  ${(at === 0 ? label : "").padEnd(8)}${line}`.trimEnd(),
    );
  };
  return [[`Nearest text, line ${block.nearest.line + from}:`, ...excerpt("file", file), ...excerpt("SEARCH", search)]];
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

/** Near enough for a caret, without the start-up cost of a table of widths. */
function columns(characters: readonly string[]): number {
  const wide =
    /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff01-\uff60]/u;
  return characters.reduce(
    (total, one) => total + (one < "\u0300" ? 1 : /\p{M}/u.test(one) ? 0 : wide.test(one) ? 2 : 1),
    0,
  );
}
