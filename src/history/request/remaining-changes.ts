import { driftBetween } from "../../edit/delivery.js";
import { mergeFile } from "../../edit/merge.js";
import type { TextFiles } from "../../edit/types.js";
import { type FileSource, overlay, textAt } from "../repository/file-source.js";
import type { RebuiltRequest } from "./rebuild.js";

/** One file's text before and after a change; `undefined` where there is no such file. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

export interface CarriedChanges {
  changes: FileChange[];
  /** Why some could not be carried over, a sentence each. With any, `changes` is incomplete. */
  conflicts: string[];
}

/** What one reading of a request would still change in the files as they are now: what was meant, less what landed. */
export function remainingChanges(request: RebuiltRequest, reading: TextFiles, now: FileSource): CarriedChanges {
  const { start, landed } = request;
  const remaining = carryChanges(lostChanges(request, reading), now);
  // Where the start was worked out from the present files, those cannot show that something was taken back.
  if (start.kind === "working-tree") return remaining;

  const landedChanges = changesTo(landed, start.source);
  const missing = landedChanges.filter((change) => !isPresent(change, now));
  if (missing.length === 0) return remaining;
  // After /undo none of the request is left, and its lost part alone would be half an edit.
  const leftOfIt = carryChanges(landedChanges.map(reversed), now);
  if (isNothing(leftOfIt)) return carryChanges(changesTo(reading, start.source), now);
  if (isNothing(remaining)) return remaining;
  const takenBack = missing.map(({ path }) => `${path}: a part of the request that had landed was taken back since.`);
  return { changes: remaining.changes, conflicts: [...remaining.conflicts, ...takenBack] };
}

/** The changes from the files as Aider left them to the files as one reading means them. */
export function lostChanges({ start, landed, rounds }: RebuiltRequest, reading: TextFiles): FileChange[] {
  const left = overlay(landed, start.source);
  const meant = overlay(reading, start.source);
  // Aider drops some blank lines of a block that it applies, which is no lost edit.
  const ignoresBlankLines = rounds.some(({ judged }) => judged.delivery.drift.includes("blank-lines"));
  const changes: FileChange[] = [];
  for (const path of new Set([...Object.keys(reading), ...Object.keys(landed)])) {
    const before = textAt(left, path);
    const after = textAt(meant, path);
    // A file that Aider made by mistake is left for the user to remove.
    if (after === undefined) continue;
    if (before === undefined || !hasSameLines(before, after, ignoresBlankLines)) changes.push({ path, before, after });
  }
  return changes;
}

/** Carries changes over to other files by a three-way merge, which keeps their line ends and what else they have. */
export function carryChanges(changes: readonly FileChange[], now: FileSource): CarriedChanges {
  const carried: CarriedChanges = { changes: [], conflicts: [] };
  const realPaths = new Set<string>();
  for (const change of changes) {
    const path = now.resolve?.(change.path) ?? change.path;
    const current = now.read(change.path);
    const result = typeof current === "object" ? { conflict: current.reason } : carry(change, current);
    if (realPaths.has(path)) carried.conflicts.push(`${path} is edited under two names.`);
    else if ("conflict" in result) carried.conflicts.push(`${change.path} ${result.conflict}.`);
    else if (typeof current !== "object" && result.text !== current) {
      carried.changes.push({ path, before: current, after: result.text });
    }
    realPaths.add(path);
  }
  return carried;
}

export function reversed({ path, before, after }: FileChange): FileChange {
  return { path, before: after, after: before };
}

export function changesTo(files: TextFiles, from: FileSource): FileChange[] {
  return Object.entries(files).map(([path, after]) => ({ path, before: textAt(from, path), after }));
}

function carry({ before, after }: FileChange, current: string | undefined): { text?: string } | { conflict: string } {
  if (current === after) return { text: current };
  // Aider leaves an empty file where a reply failed to fill it.
  const isAsItWas = current === before || (!current && !before);
  if (isAsItWas && (!current || after === undefined)) return { text: after };
  if (current === undefined) return { conflict: "has been removed since" };
  if (after === undefined) return { conflict: "has been changed since, so it cannot be removed" };
  const { text, conflicts } = mergeFile(before ?? "", current, after);
  if (!conflicts) return { text };
  return { conflict: before ? "has been changed since, in the same lines" : "has been written since, with other text" };
}

/** A change whose lines were changed again counts as present. */
function isPresent(change: FileChange, now: FileSource): boolean {
  return carryChanges([change], now).changes.length === 0;
}

function isNothing({ changes, conflicts }: CarriedChanges): boolean {
  return changes.length === 0 && conflicts.length === 0;
}

function hasSameLines(a: string, b: string, ignoresBlankLines: boolean): boolean {
  const drift = driftBetween(a, b);
  return drift !== undefined && (ignoresBlankLines || !drift.includes("blank-lines"));
}
