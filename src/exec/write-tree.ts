import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { UserError } from "../base/errors.js";
import { isSafePath } from "../base/paths.js";
import { type Blobs, blobId, blobText } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";

/** A file to write. Its content is fetched only if it has to be written; `id` is equal for equal content. */
export interface FileEntry {
  kind: "file";
  id: string;
  mode: number;
  content(): Buffer;
}

export type Entry = FileEntry | { kind: "link"; target: string } | { kind: "folder" };

/** What a folder is to hold, by relative path. The folders on the way to an entry need not be listed. */
export type Layout = Map<string, Entry>;

/** Writes a tree into an empty folder. Nothing is written, and no link points, outside it. */
export function writeTree(folder: string, tree: Tree, blobs: Blobs): void {
  writeLayout(folder, treeLayout(tree, blobs));
}

/** The tree's files, each with `prefix` before its path. Throws for a path or a link that leaves the tree. */
export function treeLayout(tree: Tree, blobs: Blobs, prefix = ""): Layout {
  const layout: Layout = new Map();
  for (const [path, { blob, mode }] of Object.entries(tree)) {
    if (isShadowed(path, tree)) continue;
    if (!isSafePath(path)) throw new UserError(`The path ${path} leaves its folder.`);
    if (mode === "symlink") {
      const target = blobText(blobs, blob);
      if (!linkStaysInside(path, target)) throw new UserError(`The link ${path} points outside its repository.`);
      layout.set(prefix + path, { kind: "link", target: posix.normalize(target) });
    } else {
      const permissions = mode === "executable" ? 0o755 : 0o644;
      layout.set(prefix + path, { kind: "file", id: blob, mode: permissions, content: () => blobs.get(blob) });
    }
  }
  return layout;
}

export function fileEntry(content: string | Buffer, mode = 0o644): FileEntry {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return { kind: "file", id: blobId(bytes), mode, content: () => bytes };
}

export function writeLayout(folder: string, layout: Layout): void {
  const entries = [...layout];
  // Links come last, so that no file is written through one, even where the file system ignores case.
  entries.sort(([, a], [, b]) => Number(a.kind === "link") - Number(b.kind === "link"));
  const made = new Set<string>();
  for (const [path, entry] of entries) {
    const target = join(folder, path);
    const parent = entry.kind === "folder" ? target : dirname(target);
    if (!made.has(parent)) mkdirSync(parent, { recursive: true });
    made.add(parent);
    if (entry.kind === "file") writeFileSync(target, entry.content(), { mode: entry.mode });
    if (entry.kind === "link") symlinkSync(entry.target, target);
  }
}

/** Judged on the normalised target, which is what gets written: there `..` cannot follow another link. */
export function linkStaysInside(path: string, target: string): boolean {
  const reached = posix.join(posix.dirname(path), target).replace(/\/$/, "");
  return !posix.isAbsolute(target) && (reached === "." || isSafePath(reached));
}

/** Whether the path is inside something that the tree has as a file or a link. */
function isShadowed(path: string, tree: Tree): boolean {
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1)) {
    if (Object.hasOwn(tree, path.slice(0, slash))) return true;
  }
  return false;
}
