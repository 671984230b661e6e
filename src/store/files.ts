import { randomUUID } from "node:crypto";
import { lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";

/**
 * Readers see the old file or the new one, never a part. A run may come from a stranger, so a symbolic link at `path`
 * is replaced. Libraries for atomic writes follow it.
 */
export function writeAtomically(path: string, content: Uint8Array | string): void {
  const draft = `${path}.${randomUUID()}.draft`;
  try {
    writeFileSync(draft, content, { flag: "wx" });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function isPlainFile(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}
