import type { Block, Evidence } from "../../schema/block.js";
import type { Syntax } from "../../syntax/parser.js";
import { type Document, parseDocument } from "../document.js";
import { checkSize, LIMITS } from "../limits.js";
import type { ReadBlock, ReplyContext, TextFiles } from "../types.js";

/** The files, as the blocks so far have left them. */
export interface Workspace {
  context: ReplyContext;
  syntax: Syntax;
  /** Before the reply. Each file is read when it is first needed. */
  originals: Map<string, Document>;
  changed: Map<string, Document>;
}

/** What one edit comes to. */
export interface Outcome
  extends Pick<Block, "kind" | "path" | "match" | "steps">,
    Pick<ReadBlock, "span" | "nearest" | "placeholder"> {
  evidence: Evidence[];
  search: readonly string[];
  replace: readonly string[];
  /** The file after it; `undefined` where that cannot be told. */
  document: Document | undefined;
  /** How many places an ambiguous SEARCH has. */
  places?: number;
}

export function originalOf({ context, originals }: Workspace, path: string): Document {
  const document = originals.get(path) ?? documentIn(context.files, path);
  originals.set(path, document);
  return document;
}

export function currentOf(workspace: Workspace, path: string): Document {
  return workspace.changed.get(path) ?? originalOf(workspace, path);
}

export function textIn(files: TextFiles, path: string): string | undefined {
  return Object.hasOwn(files, path) ? files[path] : undefined;
}

export function documentIn(files: TextFiles, path: string): Document {
  const text = textIn(files, path) ?? "";
  checkSize(path, text.length, "characters", LIMITS.fileCharacters);
  const document = parseDocument(text);
  checkSize(path, document.lines.length, "lines", LIMITS.fileLines);
  return document;
}

/** Where lines of a changed document were before the reply. New lines count as the old ones that they replaced. */
export function spanOf(workspace: Workspace, path: string, start: number, end: number): ReadBlock["span"] & object {
  const { lines } = currentOf(workspace, path);
  const first = lines[start]?.origin ?? -1;
  const last = lines[end - 1]?.origin ?? -1;
  const from = first >= 0 ? first : (lines.findLast((line, at) => at < start && line.origin >= 0)?.origin ?? -1) + 1;
  const to = last >= 0 ? last + 1 : lines.find((line, at) => at >= end && line.origin >= 0)?.origin;
  return { start: from, end: Math.max(from, to ?? originalOf(workspace, path).lines.length) };
}
