import { mergeLists, mergeText } from "../../edit/merge.js";
import type { TextFiles } from "../../edit/types.js";
import { unifiedDiff } from "../../render/patch.js";
import type { FileSource } from "../repository/file-source.js";
import type { Explanation } from "./explain.js";

export interface Rescue {
  patch: string;
  /** Files that have since changed in the same lines. The patch is then against the files as they were. */
  conflicts: string[];
}

/** The extracted code as a patch. With `now`, for those files: some blocks may have landed, and more edits followed. */
export function rescuePatch({ before }: Explanation, changed: TextFiles, now?: FileSource): Rescue {
  const asItWas = (conflicts: string[]): Rescue => ({ patch: unifiedDiff(before, changed), conflicts });
  if (!now) return asItWas([]);
  const present = new Map<string, string>();
  const merged = new Map<string, string>();
  const conflicts = [] as string[];
  for (const [path, meant] of Object.entries(changed)) {
    const base = before[path];
    const current = now.read(path);
    if (typeof current === "string") present.set(path, current);
    if (current === base || (base === undefined && current === "")) merged.set(path, meant);
    else if (typeof current !== "string") conflicts.push(path);
    else if (mergeLists(linesOf(base ?? ""), linesOf(current), linesOf(meant)).conflicts.length > 0)
      conflicts.push(path);
    else merged.set(path, mergeText(base ?? "", current, meant));
  }
  if (conflicts.length > 0) return asItWas(conflicts);
  return { patch: unifiedDiff(Object.fromEntries(present), Object.fromEntries(merged)), conflicts };
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}
