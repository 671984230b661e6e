import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { messageOf, UserError } from "../../base/errors.js";
import { cachePath } from "../../base/package.js";
import { pathSchema } from "../../schema/tree.js";
import { workingFiles } from "../repository/working-files.js";
import { type CarriedChanges, carryChanges, type FileChange, reversed } from "../request/remaining-changes.js";
import { HalfWritten, missingFolders, removeEmptyFolders, writeChanges } from "./write-files.js";

const recordSchema = z.object({
  changes: z.array(z.object({ path: pathSchema, before: z.string().optional(), after: z.string().optional() })),
  /** Those that the fix made, the deepest first. */
  folders: z.array(pathSchema),
});

/** What taking back the last fix would change now. */
export interface Undo extends CarriedChanges {
  /** Makes the changes, and forgets the fix. */
  write(): void;
}

const MOST_RECORDS = 20;

/** Makes the changes so that they can be undone. The record is stored first, so it is there even after a crash. */
export function writeUndoably(root: string, changes: readonly FileChange[]): void {
  const earlier = recordFiles(root);
  const file = join(recordFolder(root), `${Number.parseInt(earlier.at(-1) ?? "0", 10) + 1}.json`);
  try {
    mkdirSync(recordFolder(root), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(file, JSON.stringify({ changes, folders: missingFolders(root, changes) }), { mode: 0o600 });
  } catch (error) {
    throw new UserError(`The record for --undo could not be stored, so no file was changed: ${messageOf(error)}`);
  }
  try {
    writeChanges(root, changes);
  } catch (error) {
    if (!(error instanceof HalfWritten)) rmSync(file, { force: true });
    throw error;
  }
  for (const name of earlier.slice(0, 1 - MOST_RECORDS)) rmSync(join(recordFolder(root), name), { force: true });
}

/** The way back from the last fix in a repository, around what has been changed since. */
export function planUndo(root: string): Undo {
  const name = recordFiles(root).at(-1);
  if (name === undefined) throw new UserError(`There is no fix to undo in ${root}.`);
  const file = join(recordFolder(root), name);
  const { changes, folders } = readRecord(file);

  const carried = carryChanges(changes.map(reversed), workingFiles(root));
  return {
    ...carried,
    write() {
      writeChanges(root, carried.changes);
      removeEmptyFolders(root, folders);
      rmSync(file);
    },
  };
}

/** It is outside the repository, where git does not see it and no reply can write to it. */
function recordFolder(root: string): string {
  return cachePath("undo", hash("sha256", root).slice(0, 32));
}

/** The oldest first. */
function recordFiles(root: string): string[] {
  try {
    const names = readdirSync(recordFolder(root)).filter((name) => /^\d+\.json$/.test(name));
    return names.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10));
  } catch {
    return [];
  }
}

function readRecord(file: string): z.infer<typeof recordSchema> {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    throw new UserError(`The record of the last fix, ${file}, is damaged. Remove it to undo the fixes before it.`);
  }
}
