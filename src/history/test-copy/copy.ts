import { constants, type Stats } from "node:fs";
import {
  copyFile,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  realpath,
  symlink,
  utimes,
  writeFile,
} from "node:fs/promises";
import { dirname, join, posix, relative, resolve } from "node:path";
import { codeOf, UserError } from "../../base/errors.js";
import { isPrivateFile } from "../../scenario/read-folder.js";
import { pathInside } from "../repository/working-files.js";

export interface CopyPlaces {
  root: string;
  /** The copy on the host, which may hold files already. Those stay. */
  target: string;
  /** The copy as the command sees it. */
  seenAt: string;
}

const MOST = { files: 1_000_000, bytes: 10 * 1024 ** 3 };
const FILES_AT_ONCE = 64;
const NOT_PART_OF_PACKAGES = /^(?:\.git|__pycache__|\.npmrc|pip\.conf)$/;
/** Installers write the repository's path into these. Left so, they would run the original and not the copy. */
const HOLDS_PATH = /(?:^|\/)(?:\.?bin\/[^/]+|site-packages\/(?:[^/]+\.(?:pth|egg-link)|_+editable[^/]*\.py))$/;
const LARGEST_SCRIPT = 256 * 1024;

/** Copies these files of a working tree, and these folders with all that they hold. It follows no link. */
export async function copyPaths(places: CopyPlaces, paths: readonly string[]): Promise<void> {
  const waiting = [...paths];
  let files = 0;
  let bytes = 0;
  const copyOne = async (path: string): Promise<void> => {
    const stats = await lstat(join(places.root, path));
    if (!(await makeRoom(places.target, path, stats))) return;
    if (stats.isDirectory()) {
      for (const name of await readdir(join(places.root, path))) {
        if (!NOT_PART_OF_PACKAGES.test(name) && !isPrivateFile(name)) waiting.push(posix.join(path, name));
      }
      return;
    }
    files += 1;
    bytes += stats.size;
    if (files > MOST.files || bytes > MOST.bytes) {
      throw new UserError(`${places.root} is too large to copy for --test: the limit is a million files or 10 GiB.`);
    }
    if (stats.isSymbolicLink()) await copyLink(places, path);
    else if (stats.isFile()) await copyRegularFile(places, path, stats);
  };
  while (waiting.length > 0) {
    await Promise.all(waiting.splice(-FILES_AT_ONCE).map((path) => copyOne(path).catch(passOverUnreadable)));
  }
}

/** The text with each mention of the repository's path turned to the copy's. */
export function relocated(text: string, root: string, seenAt: string): string {
  const mention = new RegExp(`(?<![\\w./-])${root.replace(/[^\w/]/g, "\\$&")}(?![\\w.-])`, "g");
  return text.replace(mention, () => seenAt);
}

/** Makes the folders above a path. False where the copy has something of its own there, or a link on the way. */
async function makeRoom(target: string, path: string, stats: Stats): Promise<boolean> {
  const folder = dirname(join(target, path));
  await mkdir(folder, { recursive: true });
  if ((await realpath(folder)) !== folder) return false;
  const there = await lstat(join(target, path)).catch(() => undefined);
  return !there || (there.isDirectory() && stats.isDirectory());
}

/** A link into the repository leads to the same place in the copy. */
async function copyLink({ root, target }: CopyPlaces, path: string): Promise<void> {
  const from = join(root, path);
  const reached = resolve(dirname(from), await readlink(from));
  const isOutside = pathInside(root, reached) === undefined;
  await symlink(isOutside ? reached : relative(dirname(from), reached) || ".", join(target, path));
}

async function copyRegularFile({ root, target, seenAt }: CopyPlaces, path: string, stats: Stats): Promise<void> {
  const from = join(root, path);
  const to = join(target, path);
  const script = HOLDS_PATH.test(path) && stats.size <= LARGEST_SCRIPT ? await readFile(from) : undefined;
  if (script?.includes(root) && !script.includes(0)) {
    await writeFile(to, relocated(String(script), root, seenAt), { mode: stats.mode });
  } else {
    await copyFile(from, to, constants.COPYFILE_FICLONE);
  }
  // Build tools compare times: what was built must stay older than the files that the edit changes.
  await utimes(to, stats.atime, stats.mtime);
}

/** What the user cannot read, their tests cannot either. A tracked file may have been removed, or be a folder now. */
function passOverUnreadable(error: unknown): void {
  if (!["EACCES", "ENOENT", "ENOTDIR", "EEXIST"].includes(codeOf(error) ?? "")) throw error;
}
