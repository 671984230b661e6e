import type { Evidence } from "../../schema/block.js";
import { definedName, wordsIn } from "../../syntax/names.js";
import { endOfBlock } from "../apply/blocks.js";
import { likeness } from "../apply/likeness.js";
import { indentOf, isBlank, joinLines, keyOf, type Lines, openBrackets, shareOf, splice, trimBlank } from "../lines.js";
import type { Edit } from "../parse/edit.js";
import { isRealCode } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import type { Span } from "../types.js";
import { newTextOf, type Result, type Workspace } from "./workspace.js";

// A model may use SEARCH only to point at a place. Taken literally, such a block tears the code around it: a body
// loses its header, a bracket its partner, or a name its definition. The readings here leave that code whole.

export interface Mended {
  results: Result[];
  evidence: Evidence;
  /** They are likelier than the literal reading. */
  comeFirst: boolean;
}

interface Replacement extends Span {
  workspace: Workspace;
  edit: Edit;
  path: string;
  file: Lines;
  fresh: Lines;
}

const OPENS_BODY = /[:{]\s*$/;
const ENDS_BODY = /^\s*(?:return|raise|throw|break|continue)\b/;
const MAX_ANCHOR_LINES = 3;
const ASSIGNED = /^\s*(?:export )?(?:(?:const|let|var) )?(\w+(?:, \w+)*) :?= /;

export function mendTornCode(replacement: Replacement): Mended | undefined {
  return restateBlock(replacement) ?? insertAboveBlock(replacement) ?? insertBeside(replacement);
}

/** SEARCH is only the start of a definition, and REPLACE all of it. */
function restateBlock(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const header = start + file.slice(start, end).findLastIndex(definedName);
  const name = header < start ? undefined : definedName(file[header] ?? "");
  const again = fresh.findIndex((line) => name !== undefined && definedName(line) === name);
  const rest = file.slice(end, again < 0 ? end : endOfBlock(file, header));
  if (!rest.some(isRealCode)) return undefined;
  const lines = splice(file, start, end + rest.length, fresh);
  const comeFirst = mendsSyntax(replacement, lines);
  const repeatsRest = shareOf(rest, fresh.slice(again, endOfBlock(fresh, again))) > 0.5;
  if (!comeFirst && !repeatsRest) return undefined;
  return {
    results: [{ lines, label: `took REPLACE for all of ${name}` }],
    evidence: {
      cause: "skipped-lines",
      note: `SEARCH has only the start of ${name}, and REPLACE all of it.`,
      line: header + 1,
    },
    comeFirst,
  };
}

/** SEARCH is the header of a block, such as an `if` or a `case`, and REPLACE another whole block. */
function insertAboveBlock(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const header = file[start] ?? "";
  const following = file.slice(end, end + 20).find((line) => !isBlank(line)) ?? "";
  const last = fresh.findLast((line) => !isBlank(line)) ?? "";
  const isHeader = end === start + 1 && OPENS_BODY.test(header) && indentOf(following).length > indentOf(header).length;
  const repeatsName = fresh.some((line) => definedName(line) && definedName(line) === definedName(header));
  // Where the new lines end in a header, the old body is theirs.
  if (!isHeader || repeatsName || OPENS_BODY.test(last) || !fresh.some(isRealCode)) return undefined;

  const above = { lines: splice(file, start, start, fresh), label: "put the new lines above those of SEARCH" };
  const instead = {
    lines: splice(file, start, endOfBlock(file, start), fresh),
    label: "took REPLACE for the whole block",
  };
  const leavesDeadCode = ENDS_BODY.test(last) && indentOf(last) === indentOf(following);
  const comeFirst = leavesDeadCode || mendsSyntax(replacement, above.lines);
  if (!comeFirst && isRewritten(header, fresh)) return undefined;
  const results = fresh.includes(header) ? [instead] : [above, instead];
  return { results, evidence: droppedAnchor(replacement), comeFirst };
}

/** REPLACE has nothing of a short SEARCH, which closes a bracket, or gives a name the value that later code uses. */
function insertBeside(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const old = trimBlank(file.slice(start, end));
  if (old.length > MAX_ANCHOR_LINES || !fresh.some(isRealCode)) return undefined;
  if (old.filter(isRealCode).some((line) => isRewritten(line, fresh))) return undefined;
  const above = { lines: splice(file, start, start, fresh), label: "put the new lines above those of SEARCH" };
  const below = { lines: splice(file, end, end, fresh), label: "put the new lines below those of SEARCH" };
  const evidence = droppedAnchor(replacement);
  if (mendsSyntax(replacement, below.lines)) return { results: [below], evidence, comeFirst: true };
  return losesName(replacement) ? { results: [above, below], evidence, comeFirst: false } : undefined;
}

function isRewritten(line: string, fresh: Lines): boolean {
  return fresh.some((each) => likeness(line, each) >= THRESHOLDS.rewrittenLine);
}

function droppedAnchor({ file, start, end }: Replacement): Evidence {
  const [dropped = ""] = trimBlank(file.slice(start, end));
  return {
    cause: "anchor",
    note: `REPLACE leaves out "${dropped.trim()}", and the file still needs it.`,
    line: start + 1,
  };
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
