import { type Blobs, blobText } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";

/** One file, as a model sees it and as the model wants it. */
export interface FileChange {
  path: string;
  exists: boolean;
  before: string[];
  after: string[];
}

/** The files among `paths` whose lines differ between the two trees. */
export function changesTo(target: Tree, files: Tree, paths: readonly string[], blobs: Blobs): FileChange[] {
  const linesIn = (tree: Tree, path: string): string[] => {
    const entry = tree[path];
    return entry ? shownLines(blobText(blobs, entry.blob)) : [];
  };
  return paths
    .filter((path) => path in target)
    .map((path) => ({ path, exists: path in files, before: linesIn(files, path), after: linesIn(target, path) }))
    .filter(({ exists, before, after }) => !exists || before.join("\n") !== after.join("\n"));
}

/** A model does not see a byte order mark, the kind of line end, or whether the last line has one. */
export function shownLines(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** The indentation that all the lines with text share. */
export function sharedIndent(lines: readonly string[]): string {
  const indents = lines.filter((line) => !isBlank(line)).map(indentOf);
  const shortest = indents.toSorted((a, b) => a.length - b.length)[0] ?? "";
  return indents.every((indent) => indent.startsWith(shortest)) ? shortest : "";
}
