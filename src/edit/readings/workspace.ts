import type { Block, Evidence } from "../../schema/block.js";
import type { Syntax } from "../../syntax/parser.js";
import { checkSize, LIMITS } from "../limits.js";
import { type Lines, linesOf } from "../lines.js";
import type { Edit, Rewrite } from "../parse/edit.js";
import type { ReadBlock, ReplyContext, TextFiles } from "../types.js";

/** A reply's edits, and the files as the edits so far have left them. */
export interface Workspace {
  context: ReplyContext;
  syntax: Syntax;
  edits: readonly Edit[];
  /** The edits stand in reasoning, where a later one corrects an earlier one. */
  isDraft: boolean;
  /** Before the reply. Each file is read when it is first needed. */
  originals: Map<string, Lines>;
  changed: Map<string, Lines>;
}

/** One way for a file to be after an edit. */
export interface Result extends Pick<ReadBlock, "change"> {
  lines: Lines;
  label: string;
  /** The file that it is for, where that is not the edit's likeliest. */
  path?: string;
  /** As for an `Effect`, of this result alone. */
  settledByTests?: boolean;
}

/** What an edit does to one file. */
export interface Effect
  extends Pick<Block, "match" | "matchLines" | "evidence">,
    Pick<ReadBlock, "span" | "nearest" | "placeholder"> {
  /** None where that cannot be told; several in case of doubt, the likeliest first. */
  results: Result[];
  /** The results differ in where the code goes, and not in what the code is. */
  settledByTests?: boolean;
  /** The first result is the model's last word, so it stands if it passes, whatever the others do. */
  lastWord?: boolean;
  /** The first result is no likelier than the second. */
  tied?: boolean;
}

export interface Outcome extends Effect, Rewrite, Pick<Block, "kind" | "path"> {}

export const ALREADY_APPLIED: Evidence = { cause: "already-applied", note: "The file already holds REPLACE." };
export const ALREADY_MADE = "found the change already made";

export function originalOf({ context, originals }: Workspace, path: string): Lines {
  const lines = originals.get(path) ?? linesIn(context.files, path);
  originals.set(path, lines);
  return lines;
}

export function currentOf(workspace: Workspace, path: string): Lines {
  return workspace.changed.get(path) ?? originalOf(workspace, path);
}

export function textIn(files: TextFiles, path: string): string | undefined {
  return Object.hasOwn(files, path) ? files[path] : undefined;
}

export function linesIn(files: TextFiles, path: string): Lines {
  const text = textIn(files, path) ?? "";
  checkSize(path, text.length, "characters", LIMITS.fileCharacters);
  const lines = linesOf(text);
  checkSize(path, lines.length, "lines", LIMITS.fileLines);
  return lines;
}

export function newTextOf({ versions: [{ replace }] }: Edit): Lines {
  return replace;
}
