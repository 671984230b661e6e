import { type Blobs, blobText } from "../schema/blobs.js";
import { type Tree, withText } from "../schema/tree.js";
import { type FileChange, isBlank, shownLines } from "../scripted/change.js";

/** The files with these changes made. Each keeps its byte order mark, its line ends and its way of ending. */
export function withChanges(files: Tree, changes: readonly FileChange[], blobs: Blobs): Tree {
  const texts = changes.map(({ path, after }) => {
    const old = textOf(files, path, blobs);
    const end = old.includes("\r\n") ? "\r\n" : "\n";
    const last = after.length > 0 && (old === "" || old.endsWith("\n")) ? end : "";
    return [path, (old.startsWith("\uFEFF") ? "\uFEFF" : "") + after.join(end) + last];
  });
  return withText(files, Object.fromEntries(texts), blobs);
}

/** How a file's lines are reduced before they are compared. */
export type Normalize = (lines: string[], path: string) => string[];

/** Whether every meant file is on disk, give or take drift: line ends, blank lines and stray files. */
export function landed(disk: Tree, meant: Tree, reading: Normalize, blobs: Blobs): boolean {
  return Object.entries(meant).every(([path, { blob }]) => {
    if (disk[path]?.blob === blob) return true;
    const [written, wanted] = [disk, meant].map((tree) => {
      const lines = shownLines(textOf(tree, path, blobs)).filter((line) => !isBlank(line));
      return reading(lines, path).join("\n");
    });
    return written === wanted;
  });
}

export function textOf(files: Tree, path: string, blobs: Blobs): string {
  const entry = files[path];
  return entry ? blobText(blobs, entry.blob) : "";
}
