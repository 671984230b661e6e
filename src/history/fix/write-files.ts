import { randomBytes } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, join, posix } from "node:path";
import { codeOf, messageOf, UserError } from "../../base/errors.js";
import { workingFiles } from "../repository/working-files.js";
import type { FileChange } from "../request/remaining-changes.js";

/** A write failed, and so did putting the earlier ones back. */
export class HalfWritten extends UserError {}

/** A change whose new text waits in a file beside the one that it replaces. */
interface Staged {
  change: FileChange;
  file: string;
  stats: Stats | undefined;
  temporary: string;
}

/**
 * Makes all of the changes or none. Each new text is written beside its file first, so a full disk or a folder that
 * cannot be written to stops it before any file is touched. It never waits, so no signal handler runs half way.
 */
export function writeChanges(root: string, changes: readonly FileChange[]): void {
  const newFolders = missingFolders(root, changes);
  const staged: Staged[] = [];
  const begun: FileChange[] = [];
  try {
    for (const change of changes) stage(root, change, staged);
    // Tests may have run for minutes since the files were read.
    for (const change of changes) requireUnchanged(root, change);
    for (const each of staged) {
      begun.push(each.change);
      putInPlace(each);
    }
  } catch (error) {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
    restore(root, begun);
    removeEmptyFolders(root, newFolders);
    if (error instanceof UserError) throw error;
    throw new UserError(`The files could not be written, and none was changed: ${messageOf(error)}`);
  }
}

/** The folders that the changes would make, the deepest first. */
export function missingFolders(root: string, changes: readonly FileChange[]): string[] {
  const missing = new Set<string>();
  for (const { path } of changes) {
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      if (!lstatSync(join(root, folder), { throwIfNoEntry: false })) missing.add(folder);
    }
  }
  return [...missing].sort((a, b) => b.length - a.length);
}

export function removeEmptyFolders(root: string, folders: readonly string[]): void {
  for (const folder of folders) {
    try {
      rmdirSync(join(root, folder));
    } catch {
      // It was not made after all, or something else has been put in it.
    }
  }
}

function stage(root: string, change: FileChange, staged: Staged[]): void {
  const file = join(root, change.path);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats) requireWritable(file, stats, change);
  if (change.after !== undefined) mkdirSync(dirname(file), { recursive: true });
  const temporary = join(dirname(file), `.patchbench-${randomBytes(6).toString("hex")}`);
  staged.push({ change, file, stats, temporary });
  if (change.after === undefined) return;
  writeFileSync(temporary, change.after, { flag: "wx", mode: stats ? 0o600 : 0o666, flush: true });
  if (stats) copyOwnerAndMode(temporary, stats);
}

/** A rename would get past a file's own permissions. */
function requireWritable(file: string, { mode }: Stats, { path }: FileChange): void {
  try {
    accessSync(file, constants.W_OK);
    // For root, every file passes the test above.
    if (mode & 0o222) return;
  } catch {
    // The message below says it.
  }
  throw new UserError(`${path} is read-only, so no file was changed.`);
}

function copyOwnerAndMode(file: string, { uid, gid, mode }: Stats): void {
  try {
    chownSync(file, uid, gid);
  } catch (error) {
    // Only root can give a file away.
    if (codeOf(error) !== "EPERM") throw error;
  }
  chmodSync(file, mode & 0o7777);
}

function requireUnchanged(root: string, { path, before }: FileChange): void {
  const files = workingFiles(root);
  if (files.read(path) === before && files.resolve?.(path) === path) return;
  throw new UserError(`${path} changed just now, so no file was written. Run the command again.`);
}

function putInPlace({ change, file, stats, temporary }: Staged): void {
  if (change.after === undefined) {
    rmSync(file);
  } else if (stats && stats.nlink > 1) {
    // A rename would part the file from its other names. Removing the copy first frees the room for this write.
    rmSync(temporary);
    writeFileSync(file, change.after);
  } else {
    renameSync(temporary, file);
  }
}

function restore(root: string, changes: readonly FileChange[]): void {
  const files = workingFiles(root);
  try {
    for (const { path, before } of changes) {
      if (files.read(path) === before) continue;
      if (before === undefined) rmSync(join(root, path));
      else writeFileSync(join(root, path), before);
    }
  } catch (error) {
    throw new HalfWritten(
      `Only some files were written, and they could not be put back: ${messageOf(error)}. When that is mended, run patchbench fix --undo.`,
    );
  }
}
