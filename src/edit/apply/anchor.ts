import { definedName } from "../../syntax/names.js";
import { indentOf, isBlank, type Lines, shareOf, splice, trimBlank } from "../lines.js";
import { isComment, isDecorator, isRealCode } from "../placeholder.js";
import type { Span } from "../types.js";

export interface Anchored {
  /** The file with the new lines beside the quoted ones, instead of in their place. */
  lines: Lines;
  /** The literal reading loses code, or the reply's later blocks still count on it. */
  certain: boolean;
  dropped: string;
}

/**
 * Finds an insertion that forgot to repeat its anchor. SEARCH is `def release(self):`, and REPLACE a whole new
 * function: taken literally, the body of `release` loses its header and becomes dead code in the new function.
 * `quotedLater` tells whether a later block of the reply expects to find a line.
 */
export function keepAnchor(
  file: Lines,
  { start, end }: Span,
  fresh: Lines,
  quotedLater: (line: string) => boolean,
): Anchored | undefined {
  const old = file.slice(start, end);
  const added = trimBlank(fresh);
  const header = start + old.findLastIndex((line) => definedName(line) !== undefined);
  const name = header < start ? undefined : definedName(file[header] ?? "");
  if (added.length === 0 || added.some((line) => name !== undefined && definedName(line) === name)) return undefined;
  const margin = indentOf(file[header] ?? "").length;
  const isInside = (line: string): boolean => indentOf(line).length > margin || /^\s*\)/.test(line);
  const following = file.slice(end, end + 20).find((line) => !isBlank(line)) ?? "";
  const quotedBody = file.slice(header + 1, end).filter((line) => !isBlank(line));
  const isOnlyHeader = quotedBody.every(isInside) && statementsIn(file.slice(header, end)).length === 0;

  if (name !== undefined && isOnlyHeader && isInside(following)) {
    const dropped = file[header] ?? "";
    const last = added.findLastIndex((line) => !isBlank(line) && !isInside(line));
    const opensBody = /[:{(]\s*(?:(?:#|\/\/).*)?$/.test(added[last] ?? "");
    const body = statementsIn(added.slice(Math.max(0, last)));
    // A header with no statements of its own takes the old body over: that is a renaming.
    if (last < 0 || (opensBody && body.length === 0)) return undefined;
    const final = body.findLast((line) => indentOf(line) === indentOf(body[0] ?? "")) ?? "";
    // A body ends at a `return`, or at a blank line, unless it is only a guard for the old body.
    const endsBody = /^\s*(?:return|raise)\b/.test(final) || (isBlank(fresh.at(-1) ?? "") && !/^\s*if\b/.test(final));
    const losesCode = !opensBody || endsBody;
    let top = header;
    while (isDecorator(file[top - 1]) || isComment(file[top - 1] ?? "")) top--;
    const gap = isBlank(fresh.at(-1) ?? "") ? [] : [""];
    const kept = fresh.filter((line) => !file.slice(top, header).includes(line) || isDecorator(line));
    return {
      lines: splice(file, Math.min(top, start), top, [...kept, ...gap]),
      certain: losesCode || quotedLater(dropped),
      dropped,
    };
  }

  // The same slip below a place: SEARCH is the end of a body, or a definition, and REPLACE only a new definition.
  const dropped = old.find(isRealCode);
  const opening = added.find((line) => isRealCode(line) && !isDecorator(line)) ?? "";
  if (dropped === undefined || definedName(opening) === undefined || shareOf(old, added) > 0) return undefined;
  const leavesBody = indentOf(opening).length < indentOf(dropped).length && !isInsideOf(opening, following);
  const losesResult = leavesBody && old.some((line) => /^\s*return\b/.test(line));
  const certain = losesResult || old.some((line) => definedName(line) !== undefined && quotedLater(line));
  return certain || leavesBody ? { lines: splice(file, end, end, ["", ...added]), certain, dropped } : undefined;
}

function isInsideOf(header: string, line: string): boolean {
  return indentOf(line).length > indentOf(header).length;
}

/** The lines of code in a definition, below its header and its docstring. */
function statementsIn(definition: Lines): Lines {
  const bodyStart = definition.findIndex((line) => /[:{]\s*(?:(?:#|\/\/).*)?$/.test(line)) + 1;
  const body = bodyStart === 0 ? "" : definition.slice(bodyStart).join("\n");
  return body
    .replace(/^\s*r?"""[\s\S]*?(?:"""|$)/, "")
    .split("\n")
    .filter(isRealCode);
}
