import type { ReadBlock } from "../../../edit/types.js";

/**
 * Whether a file would gain a line that the model only misquoted. A line that is the same in SEARCH and REPLACE was
 * meant to stay as the file has it, so the model's memory of `def parse(text):` must not replace `def parse(text: str):`.
 */
export function writesMisquotation(blocks: readonly ReadBlock[], before: string, after: string): boolean {
  const misquoted = new Set<string>();
  const meant = new Set(linesOf(before));
  for (const { search, replace } of blocks) {
    const quoted = new Set(linesOf(search));
    for (const line of linesOf(replace)) (quoted.has(line) ? misquoted : meant).add(line);
  }
  const suspects = [...misquoted].filter((line) => !meant.has(line));
  return suspects.length > 0 && linesOf(after).some((line) => suspects.includes(line));
}

/** Whether blocks that Aider appends one after another would stand in another order. The later may need the earlier. */
export function reordersAppended(blocks: readonly ReadBlock[], after: string): boolean {
  const appended = blocks.filter(({ kind, match }) => kind === "search-replace" && match === "empty");
  if (appended.length < 2) return false;
  const lines = linesOf(after);
  const places = appended.map(({ replace }) => lines.lastIndexOf(linesOf(replace)[0] ?? ""));
  return places.some((place, index) => place < (places[index - 1] ?? -1));
}

/** Without spacing, which a repair may well change. */
function linesOf(text: string): string[] {
  return text
    .replace(/[^\S\n]+/g, "")
    .split("\n")
    .filter(Boolean);
}
