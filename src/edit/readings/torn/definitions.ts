import { definedName, definedNames } from "../../../syntax/names.js";
import { endOfBlock } from "../../apply/blocks.js";
import { differences } from "../../difference.js";
import { indentOf, isBlank, type Lines, occurrences, shareOf, splice, trimBlank, withoutBlank } from "../../lines.js";
import { isComment, isDecorator, isRealCode } from "../../placeholder.js";
import { ALREADY_APPLIED, ALREADY_MADE } from "../workspace.js";
import {
  besideLiteral,
  droppedAnchor,
  ENDS_BODY,
  isInside,
  isQuotedLater,
  lineAfter,
  type Mended,
  mendsSyntax,
  OPENS_BODY,
  type Replacement,
} from "./replacement.js";

/** A definition that the edit restates, or whose header or end it uses only as an anchor. */
export function mendDefinition(replacement: Replacement): Mended | undefined {
  const { file, fresh } = replacement;
  const header = headerIn(replacement);
  if (header >= 0 && definedNames(fresh).has(definedName(file[header] ?? "") ?? ""))
    return restateDefinition(replacement, header);
  return isOnlyHeader(replacement, header) ? insertAboveDefinition(replacement, header) : insertBelowBody(replacement);
}

/** A dropped header may have context around it, as in a hunk. It counts there only where the old body is surely torn off. */
export function insertInContext(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const [change, ...others] = differences(file.slice(start, end), fresh);
  if (!change || others.length > 0) return undefined;
  const core = {
    ...replacement,
    start: start + change.start,
    end: start + change.end,
    fresh: trimBlank(fresh.slice(change.from, change.to)),
  };
  const header = headerIn(core);
  const isDropped = header >= 0 && !definedNames(fresh).has(definedName(file[header] ?? "") ?? "");
  const mended = isDropped && isOnlyHeader(core, header) ? insertAboveDefinition(core, header) : undefined;
  return mended?.results.length === 1 ? mended : undefined;
}

/** The last header that SEARCH quotes, or whose decorator it gives up for a new definition; or -1. */
function headerIn({ file, start, end, fresh }: Replacement): number {
  const endsInDefinition = fresh.findLastIndex(definedName) > fresh.findLastIndex(isDecorator);
  let last = end;
  while (endsInDefinition && isDecorator(file[last - 1]) && last < file.length) last++;
  const found = file.slice(start, last).findLastIndex(definedName);
  return found < 0 ? -1 : start + found;
}

/** SEARCH is only the start of a definition, and REPLACE all of it. */
function restateDefinition(replacement: Replacement, header: number): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const name = definedName(file[header] ?? "");
  const again = fresh.findIndex((line) => definedName(line) === name);
  const rest = file.slice(end, endOfBlock(file, header));
  if (!rest.some(isRealCode)) return undefined;
  const whole = { lines: splice(file, start, end + rest.length, fresh), label: `took REPLACE for all of ${name}` };
  const isLikelier = mendsSyntax(replacement, whole.lines);
  if (!isLikelier && shareOf(rest, fresh.slice(again, endOfBlock(fresh, again))) <= 0.5) return undefined;
  const note = `SEARCH has only the start of ${name}, and REPLACE all of it.`;
  return besideLiteral(replacement, [whole], isLikelier, { cause: "skipped-lines", note, line: header + 1 });
}

/** SEARCH ends with a definition's header, or its docstring, and the body follows. */
function isOnlyHeader({ file, end }: Replacement, header: number): boolean {
  const lines = [...withoutBlank(file.slice(header + 1, end)), lineAfter(file, Math.max(end, header + 1))];
  return (
    header >= 0 &&
    lines.every((line) => isInside(file[header] ?? "", line)) &&
    statementsIn(file.slice(header, end)).length === 0
  );
}

/** SEARCH is `def release(self):`, and REPLACE a whole new function, in which the body of `release` would be dead code. */
function insertAboveDefinition(replacement: Replacement, header: number): Mended | undefined {
  const { file, start, fresh } = replacement;
  const dropped = file[header] ?? "";
  const added = trimBlank(fresh);
  const last = added.findLastIndex((line) => !isBlank(line) && !isInside(dropped, line));
  const outer = added[last] ?? "";
  const opensBody =
    OPENS_BODY.test(outer) || /\(\s*$/.test(outer) || (definedName(outer) !== undefined && !/[;}]\s*$/.test(outer));
  const body = statementsIn(added.slice(Math.max(0, last)));
  // A header with no statements of its own takes the old body over: that is a renaming.
  if (last < 0 || isDecorator(outer) || (opensBody && body.length === 0)) return undefined;
  const final = body.findLast((line) => indentOf(line) === indentOf(body[0] ?? "")) ?? "";
  const endsBlank = isBlank(fresh.at(-1) ?? "");
  // A body ends at a `return`, or at a blank line, unless it is only a guard for the old body.
  const endsBody = ENDS_BODY.test(final) || (endsBlank && !/^\s*if\b/.test(final));
  let top = header;
  while (isDecorator(file[top - 1]) || isComment(file[top - 1] ?? "")) top--;
  const kept = fresh.filter((line) => !file.slice(top, header).includes(line) || isDecorator(line));
  const lines = splice(file, Math.min(top, start), top, endsBlank ? kept : [...kept, ""]);
  return keepAnchor(replacement, dropped, lines, !opensBody || endsBody || isQuotedLater(replacement, dropped));
}

/** SEARCH is the end of a body, or a definition, and REPLACE only a new definition. */
function insertBelowBody(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const old = file.slice(start, end);
  const dropped = old.find(isRealCode);
  const opening = fresh.find((line) => isRealCode(line) && !isDecorator(line)) ?? "";
  if (dropped === undefined || definedName(opening) === undefined || shareOf(old, fresh) > 0) return undefined;
  const leavesBody = isInside(opening, dropped) && !isInside(opening, lineAfter(file, end));
  const dropsReturn = leavesBody && old.some((line) => /^\s*return\b/.test(line));
  const isCertain = dropsReturn || old.some((line) => definedName(line) && isQuotedLater(replacement, line));
  const lines = splice(file, end, end, ["", ...trimBlank(fresh)]);
  return isCertain || leavesBody ? keepAnchor(replacement, dropped, lines, isCertain) : undefined;
}

/** `isCertain`: the literal reading loses code, or the reply's later blocks still count on the `dropped` line. */
function keepAnchor(replacement: Replacement, dropped: string, lines: Lines, isCertain: boolean): Mended {
  const { file, fresh, literal } = replacement;
  const kept = { lines, label: `kept "${dropped.trim()}", which REPLACE left out` };
  if (!isCertain) return { results: [...literal, kept], evidence: [] };
  // An anchor that was kept still matches when the block is sent again.
  return occurrences(file, trimBlank(fresh)).length > 0
    ? { results: [{ lines: file, label: ALREADY_MADE }], evidence: [ALREADY_APPLIED] }
    : { results: [kept], evidence: [droppedAnchor(replacement, dropped)] };
}

/** The lines of code in a definition, below its header and its docstring. */
function statementsIn(definition: Lines): Lines {
  const bodyStart = definition.findIndex((line) => OPENS_BODY.test(line)) + 1;
  const body = bodyStart === 0 ? "" : definition.slice(bodyStart).join("\n");
  return body
    .replace(/^\s*r?"""[\s\S]*?(?:"""|$)/, "")
    .split("\n")
    .filter(isRealCode);
}
