import type { Evidence } from "../../schema/block.js";
import { definedName, wordsIn } from "../../syntax/names.js";
import { endOfBlock } from "../apply/blocks.js";
import { likeness } from "../apply/likeness.js";
import {
  indentOf,
  isBlank,
  joinLines,
  keyOf,
  type Lines,
  occurrences,
  openBrackets,
  shareOf,
  splice,
  trimBlank,
  withoutBlank,
} from "../lines.js";
import type { Edit } from "../parse/edit.js";
import { isComment, isDecorator, isRealCode } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import type { Span } from "../types.js";
import { ALREADY_APPLIED, ALREADY_MADE, type Effect, newTextOf, type Result, type Workspace } from "./workspace.js";

// A model may use SEARCH only to point at a place. Taken literally, such a block tears the code around it: a body
// loses its header, a bracket its partner, or a name its definition. The readings here leave that code whole.

/** The `fresh` lines of an edit, for a span of its file. */
interface Replacement extends Span {
  workspace: Workspace;
  edit: Edit;
  path: string;
  file: Lines;
  fresh: Lines;
  /** What comes of taking it at its word. */
  literal: Result[];
}

type Mended = Pick<Effect, "results" | "evidence" | "settledByTests">;

const OPENS_BODY = /[:{]\s*(?:(?:#|\/\/).*)?$/;
const ENDS_BODY = /^\s*(?:return|raise|throw|break|continue)\b/;
const MAX_ANCHOR_LINES = 3;
const ASSIGNED = /^\s*(?:export )?(?:(?:const|let|var) )?(\w+(?:, \w+)*) :?= /;

export function mendTornCode(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const header = file.slice(0, end).findLastIndex((line, at) => at >= start && definedName(line));
  const isRestated = header >= 0 && fresh.some((line) => definedName(line) === definedName(file[header] ?? ""));
  const mended = isRestated
    ? restateDefinition(replacement, header)
    : isOnlyHeader(replacement, header)
      ? insertAboveDefinition(replacement, header)
      : insertBelowBody(replacement);
  return mended ?? insertAboveBlock(replacement) ?? insertBeside(replacement);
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
function isOnlyHeader(replacement: Replacement, header: number): boolean {
  const { file, end } = replacement;
  const lines = [...withoutBlank(file.slice(header + 1, end)), lineAfter(replacement)];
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
  const opensBody = OPENS_BODY.test(added[last] ?? "") || /\(\s*$/.test(added[last] ?? "");
  const body = statementsIn(added.slice(Math.max(0, last)));
  // A header with no statements of its own takes the old body over: that is a renaming.
  if (last < 0 || (opensBody && body.length === 0)) return undefined;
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
  const leavesBody = isInside(opening, dropped) && !isInside(opening, lineAfter(replacement));
  const losesResult = leavesBody && old.some((line) => /^\s*return\b/.test(line));
  const isCertain = losesResult || old.some((line) => definedName(line) && isQuotedLater(replacement, line));
  const lines = splice(file, end, end, ["", ...trimBlank(fresh)]);
  return isCertain || leavesBody ? keepAnchor(replacement, dropped, lines, isCertain) : undefined;
}

/** SEARCH is the header of a block, such as an `if` or a `case`, and REPLACE another whole block. */
function insertAboveBlock(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const header = file[start] ?? "";
  const following = lineAfter(replacement);
  const last = withoutBlank(fresh).at(-1) ?? "";
  const isHeader = end === start + 1 && OPENS_BODY.test(header) && isInside(header, following);
  const repeatsName = fresh.some((line) => definedName(line) && definedName(line) === definedName(header));
  // Where the new lines end in a header, the old body is theirs.
  if (!isHeader || repeatsName || OPENS_BODY.test(last) || !fresh.some(isRealCode)) return undefined;

  const above = insertAt(replacement, "above");
  const instead = {
    lines: splice(file, start, endOfBlock(file, start), fresh),
    label: "took REPLACE for the whole block",
  };
  const leavesDeadCode = ENDS_BODY.test(last) && indentOf(last) === indentOf(following);
  const isLikelier = leavesDeadCode || mendsSyntax(replacement, above.lines);
  if (!isLikelier && isRewritten(header, fresh)) return undefined;
  return besideLiteral(replacement, fresh.includes(header) ? [instead] : [above, instead], isLikelier);
}

/** REPLACE has nothing of a short SEARCH, which closes a bracket, or gives a name the value that later code uses. */
function insertBeside(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const old = trimBlank(file.slice(start, end));
  if (old.length > MAX_ANCHOR_LINES || !fresh.some(isRealCode)) return undefined;
  if (old.filter(isRealCode).some((line) => isRewritten(line, fresh))) return undefined;
  const below = insertAt(replacement, "below");
  if (mendsSyntax(replacement, below.lines)) return besideLiteral(replacement, [below], true);
  return losesName(replacement)
    ? besideLiteral(replacement, [insertAt(replacement, "above"), below], false)
    : undefined;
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

function besideLiteral(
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

function insertAt({ file, start, end, fresh }: Replacement, side: "above" | "below"): Result {
  const at = side === "above" ? start : end;
  return { lines: splice(file, at, at, fresh), label: `put the new lines ${side} those of SEARCH` };
}

function droppedAnchor(
  { file, start, end }: Replacement,
  dropped = trimBlank(file.slice(start, end))[0] ?? "",
): Evidence {
  return {
    cause: "anchor",
    note: `REPLACE leaves out "${dropped.trim()}", and the file still needs it.`,
    line: start + 1,
  };
}

function lineAfter({ file, end }: Replacement): string {
  return file.slice(end, end + 20).find((line) => !isBlank(line)) ?? "";
}

/** Whether a line belongs to the block of a header above it, or closes that header's list of parameters. */
function isInside(header: string, line: string): boolean {
  return indentOf(line).length > indentOf(header).length || /^\s*\)/.test(line);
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

function isQuotedLater({ workspace: { edits }, edit }: Replacement, line: string): boolean {
  const later = edits.slice(edits.indexOf(edit) + 1);
  return later.some(({ versions: [{ search }] }) => search.some((each) => keyOf(each) === keyOf(line)));
}

function isRewritten(line: string, fresh: Lines): boolean {
  return fresh.some((each) => likeness(line, each) >= THRESHOLDS.rewrittenLine);
}

/** Taken literally the block leaves a bracket without its partner, no other block brings one, and these lines parse. */
function mendsSyntax({ workspace, edit, path, file, start, end, fresh }: Replacement, lines: Lines): boolean {
  const opened = openBrackets(fresh) - openBrackets(file.slice(start, end));
  const bringsPartner = (other: Edit): boolean =>
    other !== edit && (openBrackets(newTextOf(other)) - openBrackets(other.versions[0].search)) * opened < 0;
  if (opened === 0 || workspace.edits.some(bringsPartner)) return false;
  const hasError = (text: Lines): boolean | undefined => workspace.syntax.outline(path, joinLines(text))?.hasError;
  return hasError(splice(file, start, end, fresh)) === true && hasError(lines) === false;
}

/** The quoted lines give a name its only value, and the code below still uses it. */
function losesName({ workspace, file, start, end }: Replacement): boolean {
  const namesIn = (lines: Lines): string[] => lines.flatMap((line) => ASSIGNED.exec(line)?.[1]?.split(", ") ?? []);
  const lost = namesIn(file.slice(start, end));
  if (lost.length === 0) return false;
  const written = workspace.edits.flatMap(newTextOf);
  const replaced = new Set(workspace.edits.flatMap(({ versions: [{ search }] }) => search.map(keyOf)));
  const used = wordsIn([...file.slice(end).filter((line) => !replaced.has(keyOf(line))), ...written]);
  const stillAssigned = namesIn([...file.slice(0, start), ...written]);
  return lost.some((name) => used.has(name) && !stillAssigned.includes(name));
}
