import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { isWithin } from "../exec/sandbox/programs.js";
import { blobId } from "../schema/blobs.js";

/** Refuses a `--keep` or `--export` folder that holds anything, or that would change the run or the other one. */
export function checkFolders(runFolder: string, folders: { keep?: string; export?: string }): void {
  const taken = [{ what: "the run's folder, which a replay never changes", path: realpathSync(runFolder) }];
  for (const flag of ["keep", "export"] as const) {
    const given = folders[flag];
    if (given === undefined) continue;
    const path = realPath(resolve(given));
    if (existsSync(path) && !(statSync(path).isDirectory() && readdirSync(path).length === 0))
      throw new UserError(`--${flag} ${given} already exists, and is not an empty folder. Choose another.`);
    const clash = taken.find((other) => isWithin(path, other.path) || isWithin(other.path, path));
    if (clash) throw new UserError(`--${flag} ${given} overlaps ${clash.what}. Choose another folder.`);
    taken.push({ what: `the folder of --${flag}`, path });
  }
}

/** The folder itself for a single trial, and one inside it for each of several. An id is no safe path. */
export function folderFor(parent: string, id: string, trials: number): string {
  if (trials === 1) return parent;
  const words = id.match(/[A-Za-z0-9]+/g) ?? [];
  return join(parent, [words.join("-").slice(0, 120) || "trial", blobId(id).slice(0, 8)].join("-"));
}

/** With the links resolved in as much of it as exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
