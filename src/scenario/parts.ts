import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { linkStaysInside } from "../exec/write-tree.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import type { Changes, Tree } from "../schema/tree.js";
import { readPatch } from "./patch.js";
import { isFolder, isPrivateFile, MOST_BYTES, readFolder } from "./read-folder.js";
import { shownPath } from "./user-text.js";

const PATCH = ".patch";

/** One part of a scenario, as changes to `base`: the folder at `path`, or else the patch `path.patch`. */
export async function readPart(path: string, base: Tree, blobs: Blobs): Promise<Changes> {
  const patch = path + PATCH;
  refuseLink(path);
  refuseLink(patch);
  if (!existsSync(patch)) return readFolder(path, blobs);
  if (existsSync(path)) throw new UserError(`There are both ${shownPath(path)}/ and ${shownPath(patch)}. Remove one.`);
  if (statSync(patch).size > MOST_BYTES) throw new UserError(`${shownPath(patch)} is larger than 200 MiB.`);
  const changes = Object.entries(readPatch(readFileSync(patch), shownPath(patch), base, blobs));
  for (const [file, entry] of changes) {
    if (entry?.mode !== "symlink" || linkStaysInside(file, blobText(blobs, entry.blob))) continue;
    throw new UserError(`${shownPath(patch)} makes ${file} a link to a place outside the repository.`);
  }
  return Object.fromEntries(changes.filter(([file]) => !isPrivateFile(file)));
}

/** A part that is laid over other files, as a model's answer is. It adds and changes files, and deletes none. */
export async function readOverlay(path: string, base: Tree, blobs: Blobs): Promise<Tree> {
  const overlay: Tree = {};
  for (const [file, entry] of Object.entries(await readPart(path, base, blobs))) {
    if (!entry) {
      throw new UserError(
        `${shownPath(path + PATCH)} deletes ${file}, but no model can delete a file through Aider. Leave the file as it is, or delete it in start.patch.`,
      );
    }
    overlay[file] = entry;
  }
  return overlay;
}

/** The overlays in `bugs/` or `solutions/`, by name. */
export async function readOverlays(folder: string, base: Tree, blobs: Blobs): Promise<Record<string, Tree>> {
  refuseLink(folder);
  const names = (isFolder(folder) ? readdirSync(folder) : []).flatMap((name) => {
    if (isFolder(join(folder, name))) return name;
    return name.endsWith(PATCH) && !name.startsWith(".") ? name.slice(0, -PATCH.length) : [];
  });
  const overlays: Record<string, Tree> = {};
  for (const name of names.sort()) overlays[name] = await readOverlay(join(folder, name), base, blobs);
  return overlays;
}

export function refuseLink(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  throw new UserError(`${shownPath(path)} is a link. A scenario's folder must hold its own files.`);
}
