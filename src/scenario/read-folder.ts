import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { linkStaysInside } from "../exec/write-tree.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { shownPath } from "./user-text.js";

export const MOST_FILES = 20_000;
export const MOST_BYTES = 200 * 1024 * 1024;
const LITTER = /^(\.git|\.DS_Store|__pycache__|\.(pytest|mypy|ruff)_cache|\.venv)$/;
const PRIVATE = /^\.aider|^\.env(rc)?$|^\.env\.(?!(example|sample|template)$)/;

/** All the files of a folder, byte for byte, outside the folders with a `skipped` name; none if it does not exist. */
export async function readFolder(folder: string, blobs: Blobs, skipped?: RegExp): Promise<Tree> {
  return existsSync(folder) ? readFiles(folder, walk(folder, skipped), blobs) : {};
}

/** These files of a folder, byte for byte. Private files, and paths at which there is no file, are passed over. */
export function readFiles(folder: string, paths: Iterable<string>, blobs: Blobs): Tree {
  const tree: Tree = {};
  let files = 0;
  let bytes = 0;
  for (const path of paths) {
    const file = join(folder, path);
    const stats = isPrivateFile(path) ? undefined : lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    files += 1;
    bytes += stats.size;
    if (files > MOST_FILES || bytes > MOST_BYTES) {
      throw new UserError(
        `${shownPath(folder)} has more than ${MOST_FILES} files or 200 MiB. Leave installed packages to a \`setup\` command.`,
      );
    }
    if (stats.isFile()) {
      const blob = blobs.put(readFileSync(file));
      tree[path] = stats.mode & 0o100 ? { blob, mode: "executable" } : { blob };
    } else if (linkStaysInside(path, readlinkSync(file))) {
      tree[path] = { blob: blobs.put(readlinkSync(file)), mode: "symlink" };
    } else {
      throw new UserError(
        `${shownPath(file)} is a link to a place outside ${shownPath(folder)}. Replace it with a copy, or remove it.`,
      );
    }
  }
  return tree;
}

/** The paths of a folder's files, without `.git`, caches and venvs. */
export function* walk(root: string, skipped?: RegExp, prefix = ""): Generator<string> {
  const entries = readdirSync(join(root, prefix), { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    const path = prefix + entry.name;
    if (LITTER.test(entry.name)) continue;
    if (!entry.isDirectory()) yield path;
    else if (!skipped?.test(entry.name) && !existsSync(join(root, path, "pyvenv.cfg"))) {
      yield* walk(root, skipped, `${path}/`);
    }
  }
}

/** Secrets and Aider's own settings, at any depth. They never reach a trial. */
export function isPrivateFile(path: string): boolean {
  return path.split("/").some((name) => PRIVATE.test(name));
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
