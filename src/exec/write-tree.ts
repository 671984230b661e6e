import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { UserError } from "../base/errors.js";
import { isSafePath } from "../base/paths.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";

/** Writes a tree into an empty folder. Nothing is written, and no link points, outside it. */
export function writeTree(folder: string, tree: Tree, blobs: Blobs): void {
  const made = new Set<string>();
  const entries = Object.entries(tree).filter(([path]) => !isShadowed(path, tree));
  // Links come last, so that no file is written through one, even where the file system ignores case.
  entries.sort(([, a], [, b]) => Number(a.mode === "symlink") - Number(b.mode === "symlink"));
  for (const [path, { blob, mode }] of entries) {
    if (!isSafePath(path)) throw new UserError(`The path ${path} leaves its folder.`);
    const target = join(folder, path);
    if (!made.has(dirname(target))) mkdirSync(dirname(target), { recursive: true });
    made.add(dirname(target));
    const content = blobs.get(blob);
    if (mode !== "symlink") writeFileSync(target, content, { mode: mode === "executable" ? 0o755 : 0o644 });
    else if (linkStaysInside(path, content.toString())) symlinkSync(posix.normalize(content.toString()), target);
    else throw new UserError(`The link ${path} points outside its repository.`);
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
