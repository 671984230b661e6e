import { statSync } from "node:fs";
import { join } from "node:path";
import { ignoredPaths } from "../repository/git.js";
import { workingFiles } from "../repository/working-files.js";
import type { LostRequest } from "../request/lost-requests.js";
import { type CarriedChanges, type FileChange, remainingChanges } from "../request/remaining-changes.js";
import { lineAddedAgain } from "./added-again.js";

/** For each reading of a request, what it would change in the working tree, and what speaks against writing that. */
export function planFix(request: LostRequest, root: string): CarriedChanges[] {
  const now = workingFiles(root);
  return request.readings.map((reading) => {
    const { changes, conflicts } = remainingChanges(request, reading, now);
    const unsafe = [ignoredFiles, unseenLines, repeatedLines].flatMap((check) => check(changes, request, root));
    return { changes, conflicts: [...conflicts, ...unsafe] };
  });
}

/** Aider edits a file that git ignores only once the user has added it to the chat. */
function ignoredFiles(changes: readonly FileChange[], { rounds }: LostRequest, root: string): string[] {
  const inChat = new Set(rounds.flatMap(({ reply }) => reply.editable));
  const paths = changes.map(({ path }) => path).filter((path) => !inChat.has(path));
  return ignoredPaths(root, paths).map((path) => `${path} was not in the chat, and git ignores it.`);
}

/**
 * With no record of the files that the model saw, a line that it misquoted looks just like one that the user has
 * changed since. So a line is removed only if a reply or Aider quotes it, or if the file has not been written since.
 */
function unseenLines(changes: readonly FileChange[], request: LostRequest, root: string): string[] {
  if (request.start.kind !== "working-tree") return [];
  const quoted = request.rounds.flatMap(({ reply, blocks }) => [
    ...blocks.flatMap(({ search, replace }) => [search, replace]),
    ...(reply.failure?.blocks.map(({ excerpt = "" }) => excerpt) ?? []),
  ]);
  return changes.flatMap(({ path, before = "", after = "" }) => {
    const known = new Set([after, ...quoted].flatMap((text) => text.split("\n")).map(plainLine));
    const line = before.split("\n").findIndex((each) => plainLine(each) !== "" && !known.has(plainLine(each))) + 1;
    if (line === 0 || isUnchangedSince(request, join(root, path))) return [];
    return [`${path}:${line} would be replaced, and nothing shows that the model saw it as it is now.`];
  });
}

/** The lost code may have been written since in another place, by a retry, a later request or the user. */
export function repeatedLines(changes: readonly FileChange[], request: LostRequest, root: string): string[] {
  return changes.flatMap(({ path, before, after = "" }) => {
    if (before === undefined) return [];
    const line = lineAddedAgain(knownText(path, request, root), before, after);
    return line === undefined ? [] : `${path}:${line} seems to have been added since, and would be added again.`;
  });
}

/** What a file is known to have held just after the request first lost an edit. */
function knownText(path: string, request: LostRequest, root: string): string {
  const { after, blocks, judged } = request.rounds.find(({ loss }) => loss !== undefined) ?? request.lastLoss;
  if (request.start.kind !== "working-tree" || isUnchangedSince(request, join(root, path))) {
    return after[path] ?? judged.context.files[path] ?? "";
  }
  return blocks.map(({ search, replace }, at) => (judged.delivery.landed[at] ? replace : search)).join("\n");
}

/** A line without what models often misquote: spacing, quotation marks, escapes, and the kind of a dash. */
function plainLine(line: string): string {
  return line
    .normalize("NFKC")
    .replace(/\p{Pd}/gu, "-")
    .replace(/[\s\p{Cf}\p{Quotation_Mark}\\]/gu, "");
}

/** A history has no time for a reply, only that of its chat's start, and its own time of writing. */
function isUnchangedSince({ rounds, history }: LostRequest, file: string): boolean {
  const { time, inChat } = rounds.at(-1)?.reply ?? {};
  const { mtimeMs } = statSync(file);
  if (time !== undefined && mtimeMs < new Date(time.replace(" ", "T")).getTime()) return true;
  return inChat?.endsHistory === true && mtimeMs <= statSync(history).mtimeMs;
}
