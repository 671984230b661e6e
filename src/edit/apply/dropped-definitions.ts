import { definedNames, wordsIn } from "../../syntax/names.js";
import { isBlank, type Lines } from "../lines.js";
import { isComment, isPlaceholder, mayBePlaceholder } from "../placeholder.js";
import { isCallable, type Source } from "./source.js";

/**
 * A partial listing cannot show a deletion, except by a remark such as `# clean() has moved`, or by quoting the
 * definition first. These are the names that it speaks of so, and does not define.
 */
export function namesOnlySpokenOf(old: Lines, listed: Lines, quoted: Lines = []): Set<string> {
  const remarks = listed.filter(
    (line) => isComment(line) && !isPlaceholder(line) && !mayBePlaceholder(line) && !old.includes(line),
  );
  const given = definedNames(listed);
  return new Set([...wordsIn(remarks), ...definedNames(quoted)].filter((name) => !given.has(name)));
}

/** The code without the definitions of these names, if it has any and no longer needs them. */
export function withoutDropped(placed: Source, names: ReadonlySet<string>): Lines | undefined {
  const dropped = placed.pieces.filter((piece) => isCallable(piece) && names.has(piece.name));
  const isDropped = (at: number): boolean => dropped.some(({ lead, end }) => at >= lead && at < end);
  const left = placed.lines.filter((_, at) => !isDropped(at));
  const imported = wordsIn(left.filter((line) => /^(?:import|from) /.test(line)));
  const used = wordsIn(left.filter((line) => !isBlank(line) && !isComment(line)));
  const isNeeded = dropped.some(({ name }) => used.has(name) && !imported.has(name));
  return dropped.length > 0 && !isNeeded ? left : undefined;
}
