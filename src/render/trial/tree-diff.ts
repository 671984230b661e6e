import { lookUp } from "../../analysis/grouping.js";
import type { Blobs } from "../../schema/blobs.js";
import { type Changes, type Tree, treeText } from "../../schema/tree.js";
import { unifiedDiff } from "../patch.js";

/**
 * The changes as a diff for people to read. Aider rewrites every line end of a CRLF file, which would bury the edit,
 * so line ends are left out of the comparison and a change in them is told in words.
 */
export function treeDiff(before: Tree, changes: Changes, blobs: Blobs): string {
  return Object.keys(changes)
    .sort()
    .map((path) => {
      const oldText = textOf(lookUp(before, path), blobs);
      const newText = textOf(changes[path], blobs);
      if (oldText === undefined || newText === undefined) return `${path}: changed, and is not text\n`;
      return lineEndsRemark(path, oldText, newText) + fileDiff(path, oldText, newText);
    })
    .join("");
}

/** `null` where there is no file, and `undefined` where it is not text. */
function textOf(entry: Changes[string] | undefined, blobs: Blobs): string | null | undefined {
  return entry ? treeText({ file: entry }, blobs).file : null;
}

/** Without git's heading, which only repeats the name. */
function fileDiff(path: string, oldText: string | null, newText: string | null): string {
  const before = oldText === null ? {} : { [path]: withLf(oldText) };
  const diff = unifiedDiff(before, { [path]: newText && withLf(newText) });
  const start = diff.indexOf("\n--- ");
  if (diff !== "" && start < 0) return `${path}: an empty file was ${oldText === null ? "created" : "deleted"}\n`;
  return diff.slice(start + 1);
}

function lineEndsRemark(path: string, oldText: string | null, newText: string | null): string {
  const from = lineEnds(oldText);
  const to = lineEnds(newText);
  return from && to && from !== to ? `${path}: line ends are ${from} (-) and ${to} (+)\n` : "";
}

function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function lineEnds(text: string | null): string | undefined {
  if (!text?.includes("\n")) return undefined;
  if (!text.includes("\r\n")) return "LF";
  return /(?<!\r)\n/.test(text) ? "mixed" : "CRLF";
}
