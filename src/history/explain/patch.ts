import type { TextFiles } from "../../edit/types.js";
import { unifiedDiff } from "../../render/patch.js";
import { workingFiles } from "../repository/working-files.js";
import { changesTo, type FileChange, remainingChanges } from "../request/remaining-changes.js";
import type { Explanation } from "./explain.js";

export interface Patch {
  text: string;
  /** Why the request no longer fits the present files, a sentence each. The patch is then for the files as they were. */
  conflicts: string[];
}

/** One reading as a patch. That of a request in a history is for the present files, and holds only what they lack. */
export function patchOf({ basis, request }: Explanation, reading: TextFiles, root: string): Patch {
  const remaining = request && remainingChanges(request, reading, workingFiles(root));
  if (remaining && remaining.conflicts.length === 0) return { text: diffOf(remaining.changes), conflicts: [] };
  return { text: diffOf(changesTo(reading, basis.source)), conflicts: remaining?.conflicts ?? [] };
}

export function diffOf(changes: readonly FileChange[]): string {
  const existing = changes.flatMap(({ path, before }) => (before === undefined ? [] : [[path, before]]));
  const changed = changes.map(({ path, after }) => [path, after ?? null]);
  return unifiedDiff(Object.fromEntries(existing), Object.fromEntries(changed));
}
