import { randomUUID } from "node:crypto";
import { lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";

/**
 * Readers see the old file or the new one, never a part. A run may come from a stranger, so a symbolic link at `path`
 * is replaced. Libraries for atomic writes follow it.
 */
export function writeAtomically(path: string, content: Uint8Array | string): void {
  const draft = draftPath(path);
  try {
    writeFileSync(draft, content, { flag: "wx" });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A new name beside `path`. Whoever next opens the run for writing removes the drafts that are left. */
export function draftPath(path: string): string {
  return `${path}.${randomUUID()}.draft`;
}

export function isPlainFile(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}
