import type { TextFiles } from "../../edit/types.js";
import { unifiedDiff } from "../../render/patch.js";
import { repeatedLines } from "../fix/plan.js";
import { workingFiles } from "../repository/working-files.js";
import { changesTo, type FileChange, remainingChanges } from "../request/remaining-changes.js";
import type { Explanation } from "./explain.js";

export interface Patch {
  text: string;
  /** Why it may not suit the present files. */
  warning?: string;
}

/** One reading as a patch. That of a request in a history is for the present files, and holds only what they lack. */
export function patchOf({ basis, request }: Explanation, reading: TextFiles, root: string): Patch {
  const asTheyWere = (): string => diffOf(changesTo(reading, basis.source));
  if (!request) return { text: asTheyWere() };
  const { changes, conflicts } = remainingChanges(request, reading, workingFiles(root));
  if (conflicts.length > 0) {
    return { text: asTheyWere(), warning: `${conflicts.join(" ")} So the patch is for the files as they were.` };
  }
  return { text: diffOf(changes), warning: repeatedLines(changes, request, root).join(" ") || undefined };
}

export function diffOf(changes: readonly FileChange[]): string {
  const existing = changes.flatMap(({ path, before }) => (before === undefined ? [] : [[path, before]]));
  const changed = changes.map(({ path, after }) => [path, after ?? null]);
  return unifiedDiff(Object.fromEntries(existing), Object.fromEntries(changed));
}
