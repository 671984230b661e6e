import { definedName, definedNames, wordsIn } from "../../../syntax/names.js";
import { endOfBlock } from "../../apply/blocks.js";
import { importedBy } from "../../apply/imports.js";
import { likeness } from "../../apply/likeness.js";
import {
  indentOf,
  isBlank,
  keyOf,
  type Lines,
  occurrences,
  sameLines,
  splice,
  trimBlank,
  withoutBlank,
} from "../../lines.js";
import { isRealCode } from "../../placeholder.js";
import { THRESHOLDS } from "../../thresholds.js";
import { newTextOf, type Result } from "../workspace.js";
import {
  besideLiteral,
  ENDS_BODY,
  isInside,
  isQuotedLater,
  lineAfter,
  type Mended,
  mendsSyntax,
  OPENS_BODY,
  type Replacement,
} from "./replacement.js";

const MAX_ANCHOR_LINES = 3;
const MAX_REPEATED_LINES = 20;
const ASSIGNED = /^\s*(?:export )?(?:(?:const|let|var) )?(\w+(?:, \w+)*) :?= /;

/** REPLACE runs on into the lines beside SEARCH, so that a bracket, a header or a constant would stand twice. */
export function dropRepeated(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const old = file.slice(start, end);
  const sizes = Array.from({ length: Math.min(fresh.length - 1, MAX_REPEATED_LINES) }, (_, at) => at + 1);
  const above =
    sizes.findLast((size) => size <= start && sameLines(fresh.slice(0, size), file.slice(start - size, start))) ?? 0;
  const below = sizes.findLast((size) => sameLines(fresh.slice(-size), file.slice(end, end + size))) ?? 0;
  const repeated = [...file.slice(start - above, start), ...file.slice(end, end + below)];
  // A later block may remove the old lines, which have then only moved.
  if (
    repeated.every(isBlank) ||
    repeated.some((line) => definedNames([line]).size > 0 && isQuotedLater(replacement, line))
  )
    return undefined;
  const lines = splice(file, start - above, end + below, fresh);
  const definesTwice = [...definedNames(repeated)].some((name) => !definedNames(old).has(name));
  if (!definesTwice && !mendsSyntax(replacement, lines)) return undefined;
  const note = `SEARCH leaves out "${trimBlank(repeated)[0]?.trim()}", and REPLACE repeats it.`;
  const once = { lines, label: "took the lines that REPLACE repeats for those of the file" };
  return besideLiteral(replacement, [once], true, { cause: "skipped-lines", note, line: start + 1 });
}

/** SEARCH is the header of a block, such as an `if` or a `case`, and REPLACE another whole block. */
export function insertAboveBlock(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const header = file[start] ?? "";
  const following = lineAfter(file, end);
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
export function insertBeside(replacement: Replacement): Mended | undefined {
  const { file, start, end, fresh } = replacement;
  const old = trimBlank(file.slice(start, end));
  if (old.length > MAX_ANCHOR_LINES || !fresh.some(isRealCode)) return undefined;
  if (losesResult(replacement)) return besideLiteral(replacement, [insertAt(replacement, "above")], false);
  if (old.filter((line) => /\w/.test(line)).some((line) => isRewritten(line, fresh))) return undefined;
  const above = insertAt(replacement, "above");
  const below = insertAt(replacement, "below");
  if (mendsSyntax(replacement, below.lines)) return besideLiteral(replacement, [below], true);
  return losesName(replacement) || isKeptLater(replacement)
    ? besideLiteral(replacement, [above, below], false)
    : undefined;
}

function insertAt({ file, start, end, fresh }: Replacement, side: "above" | "below"): Result {
  const at = side === "above" ? start : end;
  return { lines: splice(file, at, at, fresh), label: `put the new lines ${side} those of SEARCH` };
}

function isRewritten(line: string, fresh: Lines): boolean {
  return fresh.some((each) => likeness(line, each) >= THRESHOLDS.rewrittenLine);
}

/** SEARCH is a function's last `return`, and REPLACE only a guard, after which nothing is returned any more. */
function losesResult({ file, start, end, fresh }: Replacement): boolean {
  const quoted = file[start] ?? "";
  const last = fresh.findLast((line) => isRealCode(line) && indentOf(line) === indentOf(quoted)) ?? "";
  const isDropped = end === start + 1 && !fresh.map(keyOf).includes(keyOf(quoted));
  const parent = file.slice(0, start).findLast((line) => !isBlank(line) && isInside(line, quoted)) ?? "";
  return isDropped && definedName(parent) !== undefined && /^\s*return \S/.test(quoted) && /^\s*if\b/.test(last);
}

/** A later block has the quoted lines in both its halves, so the model takes them to be there still. */
function isKeptLater({ workspace: { edits }, edit, file, start, end }: Replacement): boolean {
  const old = trimBlank(file.slice(start, end));
  const hasOld = (lines: Lines): boolean => occurrences(lines, old).length > 0;
  const later = edits.slice(edits.indexOf(edit) + 1);
  return (
    later.some(({ versions: [{ search, replace }] }) => hasOld(search) && hasOld(replace)) &&
    occurrences(file, old).length === 1
  );
}

/** The quoted lines give a name its only value, and the code below still uses it. */
function losesName({ workspace, file, start, end }: Replacement): boolean {
  const namesIn = (lines: Lines): string[] =>
    lines.flatMap((line) => ASSIGNED.exec(line)?.[1]?.split(", ") ?? importedBy([line]).map(({ name }) => name));
  const lost = namesIn(file.slice(start, end));
  if (lost.length === 0) return false;
  const written = workspace.edits.flatMap(newTextOf);
  const replaced = new Set(workspace.edits.flatMap(({ versions: [{ search }] }) => search.map(keyOf)));
  const used = wordsIn([...file.slice(end).filter((line) => !replaced.has(keyOf(line))), ...written]);
  const stillAssigned = [...namesIn([...file.slice(0, start), ...written]), ...definedNames(written)];
  if (written.some((line) => /\bimport \*/.test(line))) return false;
  return lost.some((name) => used.has(name) && !stillAssigned.includes(name));
}
