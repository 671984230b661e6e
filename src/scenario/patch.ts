import { isUtf8 } from "node:buffer";
import { applyPatch, formatPatch, parsePatch, type StructuredPatch, structuredPatch } from "diff";
import { messageOf, UserError } from "../base/errors.js";
import { isSafePath } from "../base/paths.js";
import { didYouMean } from "../base/suggest.js";
import type { Blobs } from "../schema/blobs.js";
import type { Changes, Tree } from "../schema/tree.js";

// Latin-1 gives one character for each byte, so line ends, a BOM and text in any encoding pass through unchanged.
const BYTES = "latin1";
const NO_FILE = "/dev/null";
const EXACTLY = { autoConvertLineEndings: false, fuzzFactor: 0 };
const GIT_MODES = { plain: "100644", executable: "100755", symlink: "120000" } as const;

type Entry = Tree[string];

/**
 * What a unified diff, as `git diff` writes it, changes in a tree. A hunk may have moved to another line, but its
 * context must match byte for byte. `name` is the patch's name in errors.
 */
export function readPatch(patch: Buffer, name: string, base: Tree, blobs: Blobs): Changes {
  const changes: Changes = {};
  for (const file of parse(patch, name)) {
    const from = file.isCreate ? undefined : pathIn(file.oldFileName, name, base);
    const to = file.isDelete ? undefined : pathIn(file.newFileName, name, base);
    const current = (path: string): Entry | undefined => (path in changes ? (changes[path] ?? undefined) : base[path]);
    const stale = (reason: string): UserError =>
      new UserError(`${name} no longer applies: ${reason} Make the patch again from the present files.`);

    const old = from === undefined ? undefined : current(from);
    if (from !== undefined && !old) throw stale(`there is no file ${from}.${didYouMean(from, Object.keys(base))}`);
    if (to !== undefined && to !== from && current(to)) throw stale(`it creates ${to}, which exists.`);
    const before = old ? blobs.get(old.blob).toString(BYTES) : "";
    const after = applyPatch(before, file, EXACTLY);
    if (after === false) throw stale(describeMismatch(before, file, from ?? String(to)));
    if (to === undefined && after !== "") throw stale(`it deletes ${from}, which has lines that the patch does not.`);

    if (from !== undefined && from !== to && !file.isCopy) changes[from] = null;
    if (to !== undefined) changes[to] = entryOf(blobs.put(Buffer.from(after, BYTES)), file.newMode, old);
  }
  return changes;
}

/** The patch that makes these changes to a tree. `git apply` reads it too. */
export function writePatch(base: Tree, changes: Changes, blobs: Blobs): Buffer {
  const textOf = (entry: Entry | null | undefined): string => (entry ? blobs.get(entry.blob).toString(BYTES) : "");
  const files = Object.entries(changes).map(([path, entry]) => {
    const old = base[path];
    const names = [old ? `a/${path}` : NO_FILE, entry ? `b/${path}` : NO_FILE] as const;
    const diff = structuredPatch(...names, textOf(old), textOf(entry), undefined, undefined, { context: 3 });
    const keepsMode = old && entry && old.mode === entry.mode;
    const modes = keepsMode ? {} : { oldMode: gitModeOf(old), newMode: gitModeOf(entry) };
    return formatPatch({ ...diff, ...modes, isGit: true, isCreate: !old, isDelete: !entry });
  });
  return Buffer.from(files.join(""), BYTES);
}

function parse(patch: Buffer, name: string): StructuredPatch[] {
  const text = withUsualPrefixes(asWritten(patch.toString(BYTES)));
  let files: StructuredPatch[];
  try {
    files = parseHunks(text).filter((file) => file.oldFileName !== undefined || file.hunks.length > 0);
  } catch (error) {
    throw new UserError(`${name} is not a valid patch: ${messageOf(error)}.`);
  }
  if (files.length === 0) {
    throw new UserError(`${name} holds no changes. Write it with: git diff --no-color --output=FILE`);
  }
  if (files.some((file) => file.isBinary) || /^GIT binary patch$/m.test(text)) {
    throw new UserError(`${name} changes a binary file. Use a folder of whole files in its place.`);
  }
  return files;
}

/** Undoes what an editor may do to the patch itself: a BOM, and other line ends on every line, headers included. */
function asWritten(text: string): string {
  const withoutBom = text.replace(/^\xef\xbb\xbf/, "");
  if (/(?<!\r)\n/.test(withoutBom)) return withoutBom;
  return withoutBom.replaceAll(withoutBom.includes("\n") ? "\r\n" : "\r", "\n");
}

/** An empty file is named only in its `diff --git` line, which the parser reads only with `a/` and `b/`. */
function withUsualPrefixes(text: string): string {
  return text.replace(/^diff --git ("?)(?:[ciow]\/)??(.+) "?(?:[ciow]\/)?\2$/gm, "diff --git $1a/$2 $1b/$2");
}

/** A last line of spaces is part of the last hunk if that has room for it. Otherwise it is an editor's slip. */
function parseHunks(text: string): StructuredPatch[] {
  try {
    return parsePatch(text);
  } catch {
    return parsePatch(text.replace(/\n[ \t\n]+$/, "\n"));
  }
}

/** The path in a file's header, without git's prefix: `a/` or `b/`, or the letter of `diff.mnemonicPrefix`. */
function pathIn(header: string | undefined, name: string, base: Tree): string | undefined {
  if (header === undefined) throw new UserError(`${name} has a hunk with no --- and +++ lines before it.`);
  if (header === NO_FILE) return undefined;
  // A name that git put in quotes is already text. Any other is still bytes.
  const bytes = Buffer.from(header, BYTES);
  const text = bytes.toString(BYTES) === header && isUtf8(bytes) ? bytes.toString() : header;
  const isFolder = (prefix: string): boolean => Object.keys(base).some((file) => file.startsWith(prefix));
  const hasPrefix = /^[ab]\//.test(text) || (/^[ciow]\//.test(text) && !isFolder(text.slice(0, 2)));
  const path = hasPrefix ? text.slice(2) : text;
  if (isSafePath(path)) return path;
  throw new UserError(`${name} changes ${path}, which is outside the repository.`);
}

function describeMismatch(text: string, file: StructuredPatch, path: string): string {
  const fails = (hunks: StructuredPatch["hunks"], options = EXACTLY): boolean =>
    applyPatch(text, { ...file, hunks }, options) === false;
  const hunk = file.hunks.find((_hunk, index) => fails(file.hunks.slice(0, index + 1)));
  const onlyLineEnds = !fails(file.hunks, { ...EXACTLY, autoConvertLineEndings: true });
  const how = onlyLineEnds ? "has other line ends (CRLF or LF) than" : "does not match";
  return `its hunk at line ${hunk?.oldStart} ${how} ${path}.`;
}

function entryOf(blob: string, gitMode: string | undefined, old: Entry | undefined): Entry {
  const mode = gitMode ?? gitModeOf(old);
  if (mode === GIT_MODES.executable) return { blob, mode: "executable" };
  return mode === GIT_MODES.symlink ? { blob, mode: "symlink" } : { blob };
}

function gitModeOf(entry: Entry | null | undefined): string | undefined {
  return entry ? GIT_MODES[entry.mode ?? "plain"] : undefined;
}
