import { structuredPatch } from "diff/lib/patch/create.js";
import type { TextFiles } from "../edit/types.js";

/** Past this many changed lines the search for the shortest diff takes seconds, so the file is replaced whole. */
const MOST_EDITS = 2000;

/** A patch from which `git apply` gives the changed files byte for byte. `null` is a deleted file. */
export function unifiedDiff(before: TextFiles, changed: Readonly<Record<string, string | null>>): string {
  return Object.keys(changed)
    .sort()
    .map((path) => fileDiff(path, Object.hasOwn(before, path) ? (before[path] ?? null) : null, changed[path] ?? null))
    .join("");
}

function fileDiff(path: string, old: string | null, fresh: string | null): string {
  if (old === fresh) return "";
  const a = quoted(`a/${path}`);
  const b = quoted(`b/${path}`);
  const lines = [`diff --git ${a} ${b}`];
  if (old === null) lines.push("new file mode 100644");
  if (fresh === null) lines.push("deleted file mode 100644");
  // A tab marks the end of a name that holds a space.
  const end = path.includes(" ") ? "\t" : "";
  if (old || fresh)
    lines.push(`--- ${old === null ? "/dev/null" : a + end}`, `+++ ${fresh === null ? "/dev/null" : b + end}`);
  return `${[...lines, ...hunks(old ?? "", fresh ?? "")].join("\n")}\n`;
}

function hunks(old: string, fresh: string): string[] {
  const patch = structuredPatch("", "", old, fresh, undefined, undefined, { context: 3, maxEditLength: MOST_EDITS });
  return (patch?.hunks ?? [wholeFile(old, fresh)]).flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}

function wholeFile(old: string, fresh: string) {
  const side = (text: string, sign: string): { count: number; lines: string[] } => {
    const lines =
      text === ""
        ? []
        : text
            .replace(/\n$/, "")
            .split("\n")
            .map((line) => sign + line);
    const open = text !== "" && !text.endsWith("\n");
    return { count: lines.length, lines: open ? [...lines, "\\ No newline at end of file"] : lines };
  };
  const removed = side(old, "-");
  const added = side(fresh, "+");
  return {
    oldStart: 1,
    oldLines: removed.count,
    newStart: 1,
    newLines: added.count,
    lines: [...removed.lines, ...added.lines],
  };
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
