import { structuredPatch } from "diff/lib/patch/create.js";
import type { TextFiles } from "../edit/types.js";

/** Past this many changed lines the search for the shortest diff takes seconds, so the file is replaced whole. */
const MOST_EDITS = 2000;

/** A patch from which `git apply` gives the changed files byte for byte. `null` is a deleted file. */
export function unifiedDiff(before: TextFiles, changed: Readonly<Record<string, string | null>>): string {
  return Object.keys(changed)
    .sort()
    .map((path) => {
      const oldText = Object.hasOwn(before, path) ? before[path] : undefined;
      return fileDiff(path, oldText ?? null, changed[path] ?? null);
    })
    .join("");
}

interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

function fileDiff(path: string, oldText: string | null, newText: string | null): string {
  if (oldText === newText) return "";
  const oldName = quoted(`a/${path}`);
  const newName = quoted(`b/${path}`);
  const lines = [`diff --git ${oldName} ${newName}`];
  if (oldText === null) lines.push("new file mode 100644");
  if (newText === null) lines.push("deleted file mode 100644");
  // An empty file that is created or deleted has no hunk, and so no names above one.
  if (oldText || newText) {
    // A tab marks the end of a name that holds a space.
    const end = path.includes(" ") ? "\t" : "";
    lines.push(`--- ${oldText === null ? "/dev/null" : oldName + end}`);
    lines.push(`+++ ${newText === null ? "/dev/null" : newName + end}`);
  }
  const hunks = hunksOf(oldText ?? "", newText ?? "").flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return `${[...lines, ...hunks].join("\n")}\n`;
}

function hunksOf(oldText: string, newText: string): Hunk[] {
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const patch = structuredPatch("", "", oldText, newText, undefined, undefined, options);
  if (patch) return patch.hunks;
  const removed = allLines(oldText, "-");
  const added = allLines(newText, "+");
  const lines = [...removed.lines, ...added.lines];
  return [{ oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines }];
}

function allLines(text: string, sign: "-" | "+"): { count: number; lines: string[] } {
  if (text === "") return { count: 0, lines: [] };
  const lines = text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => sign + line);
  return { count: lines.length, lines: text.endsWith("\n") ? lines : [...lines, "\\ No newline at end of file"] };
}

/** An empty range is named by the line before it. */
function range(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}

/** As git writes a name that holds a quote, a backslash or a control character. */
function quoted(name: string): string {
  const octal = (character: string): string =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  const escaped = name.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, octal);
  return escaped === name ? name : `"${escaped}"`;
}
