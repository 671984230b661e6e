import type { Evidence } from "../../../schema/block.js";
import { indentOf, isBlank, joinLines, keyOf, type Lines, openBrackets, splice, trimBlank } from "../../lines.js";
import type { Edit } from "../../parse/edit.js";
import type { Span } from "../../types.js";
import { type Effect, newTextOf, type Result, type Workspace } from "../workspace.js";

/** The `fresh` lines of an edit, for a span of its file. */
export interface Replacement extends Span {
  workspace: Workspace;
  edit: Edit;
  path: string;
  file: Lines;
  fresh: Lines;
  /** What comes of taking it at its word. */
  literal: Result[];
}

export type Mended = Pick<Effect, "results" | "evidence" | "settledByTests">;

export const OPENS_BODY = /[:{]\s*(?:(?:#|\/\/).*)?$/;
export const ENDS_BODY = /^\s*(?:return|raise|throw|break|continue)\b/;

export function besideLiteral(
  replacement: Replacement,
  mended: Result[],
  isLikelier: boolean,
  evidence = droppedAnchor(replacement),
): Mended {
  const { literal } = replacement;
  return {
    results: isLikelier ? [...mended, ...literal] : [...literal, ...mended],
    evidence: [evidence],
    settledByTests: true,
  };
}

export function droppedAnchor(
  { file, start, end }: Replacement,
  dropped = trimBlank(file.slice(start, end))[0] ?? "",
): Evidence {
  return {
    cause: "anchor",
    note: `REPLACE leaves out "${dropped.trim()}", and the file still needs it.`,
    line: start + 1,
  };
}

/** Taken literally the block leaves a bracket without its partner, no other block brings one, and these lines parse. */
export function mendsSyntax({ workspace, edit, path, file, start, end, fresh }: Replacement, lines: Lines): boolean {
  const opened = openBrackets(fresh) - openBrackets(file.slice(start, end));
  const bringsPartner = (other: Edit): boolean =>
    other !== edit && (openBrackets(newTextOf(other)) - openBrackets(other.versions[0].search)) * opened < 0;
  if (opened === 0 || workspace.edits.some(bringsPartner)) return false;
  const hasError = (text: Lines): boolean | undefined => workspace.syntax.outline(path, joinLines(text))?.hasError;
  return hasError(splice(file, start, end, fresh)) === true && hasError(lines) === false;
}

export function lineAfter(file: Lines, end: number): string {
  return file.slice(end, end + 20).find((line) => !isBlank(line)) ?? "";
}

/** Whether a line belongs to the block of a header above it, or closes that header's list of parameters. */
export function isInside(header: string, line: string): boolean {
  return indentOf(line).length > indentOf(header).length || /^\s*\)/.test(line);
}

export function isQuotedLater({ workspace: { edits }, edit }: Replacement, line: string): boolean {
  const later = edits.slice(edits.indexOf(edit) + 1);
  return later.some(({ versions: [{ search }] }) => search.some((each) => keyOf(each) === keyOf(line)));
}
