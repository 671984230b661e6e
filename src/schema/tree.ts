import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { isSafePath } from "../base/paths.js";
import { type Blobs, blobId } from "./blobs.js";

export const blobIdSchema = z.string().regex(/^[0-9a-f]{64}$/, "not a blob id");
export const pathSchema = z.string().refine(isSafePath, "the path leaves its folder");

/** A symbolic link's blob holds its target. */
const entrySchema = z.object({ blob: blobIdSchema, mode: z.enum(["executable", "symlink"]).optional() });

/** A set of files, by path. */
export const treeSchema = z.record(pathSchema, entrySchema);
export type Tree = z.infer<typeof treeSchema>;

/** What differs from another tree; `null` is a deleted file. */
export const changesSchema = z.record(pathSchema, entrySchema.nullable());
export type Changes = z.infer<typeof changesSchema>;

export function applyChanges(tree: Tree, ...layers: Changes[]): Tree {
  const result = { ...tree };
  for (const [path, entry] of layers.flatMap((layer) => Object.entries(layer))) {
    if (entry) result[path] = entry;
    else delete result[path];
  }
  return result;
}

export function changesBetween(from: Tree, to: Tree): Changes {
  const changes: Changes = {};
  for (const path of Object.keys(from)) if (!Object.hasOwn(to, path)) changes[path] = null;
  for (const [path, entry] of Object.entries(to)) {
    if (from[path]?.blob !== entry.blob || from[path]?.mode !== entry.mode) changes[path] = entry;
  }
  return changes;
}

/** Equal for trees with the same files, whatever their order. */
export function treeId(tree: Tree): string {
  const paths = Object.keys(tree).sort();
  return blobId(JSON.stringify(paths.map((path) => [path, tree[path]?.blob, tree[path]?.mode])));
}

/** The tree's UTF-8 files as text, with a BOM and line ends kept. Links and other bytes are left out. */
export function treeText(tree: Changes, blobs: Blobs): Record<string, string> {
  const files: Record<string, string> = {};
  for (const [path, entry] of Object.entries(tree)) {
    if (!entry || entry.mode === "symlink") continue;
    const bytes = blobs.get(entry.blob);
    if (isUtf8(bytes)) files[path] = bytes.toString("utf8");
  }
  return files;
}

/** The tree with these files written over it. An executable stays one. */
export function withText(tree: Tree, files: Readonly<Record<string, string>>, blobs: Blobs): Tree {
  const result = { ...tree };
  for (const [path, text] of Object.entries(files)) {
    const blob = blobs.put(text);
    result[path] = tree[path]?.mode === "executable" ? { blob, mode: "executable" } : { blob };
  }
  return result;
}
