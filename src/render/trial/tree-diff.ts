import type { Blobs } from "../../schema/blobs.js";
import { type Changes, type Tree, treeText } from "../../schema/tree.js";
import { unifiedDiff } from "../patch.js";

/**
 * The changes as a diff for people to read. Aider rewrites every line end of a CRLF file, which would bury the edit,
 * so line ends are left out of the comparison and a change in them is told in words.
 */
export function treeDiff(before: Tree, changes: Changes, blobs: Blobs): string {
  return Object.entries(changes)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, entry]) => {
      const entries = [Object.hasOwn(before, path) ? (before[path] ?? null) : null, entry];
      const [old, fresh] = entries.map((one) => one && treeText({ file: one }, blobs).file);
      if (old === undefined || fresh === undefined) return `${path}: changed, and is not text\n`;
      const oldEnds = lineEnds(old);
      const freshEnds = lineEnds(fresh);
      const told =
        oldEnds && freshEnds && oldEnds !== freshEnds
          ? `${path}: line ends changed from ${oldEnds} to ${freshEnds}\n`
          : "";
      const diff = unifiedDiff(old === null ? {} : { [path]: withLf(old) }, { [path]: fresh && withLf(fresh) });
      const start = diff.indexOf("\n--- ");
      if (diff !== "" && start < 0) return `${path}: an empty file was ${old === null ? "created" : "deleted"}\n`;
      return told + diff.slice(start + 1);
    })
    .join("");
}

function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function lineEnds(text: string | null): string | undefined {
  if (!text?.includes("\n")) return undefined;
  if (!text.includes("\r\n")) return "LF";
  return /(?<!\r)\n/.test(text) ? "mixed" : "CRLF";
}
