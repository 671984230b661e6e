import { definedNames, wordsIn } from "../../syntax/names.js";
import { isBlank, type Lines } from "../lines.js";
import { isComment, isPlaceholder, mayBePlaceholder } from "../placeholder.js";
import { isCallable, type Source } from "./source.js";

/**
 * A partial listing cannot show a deletion, except by a remark such as `# clean() has moved`, or by quoting the
 * definition first. This gives the `placed` code without the definitions that are spoken of so, if there are any.
 */
export function withoutDropped(placed: Source, old: Lines, listed: Lines, quoted: Lines = []): Lines | undefined {
  const remarks = listed.filter(
    (line) => isComment(line) && !isPlaceholder(line) && !mayBePlaceholder(line) && !old.includes(line),
  );
  const spokenOf = new Set([...wordsIn(remarks), ...definedNames(quoted)]);
  const given = definedNames(listed);
  const dropped = placed.pieces.filter(
    (piece) => isCallable(piece) && spokenOf.has(piece.name) && !given.has(piece.name),
  );
  const isDropped = (at: number): boolean => dropped.some(({ lead, end }) => at >= lead && at < end);
  const left = placed.lines.filter((_, at) => !isDropped(at));
  const imported = wordsIn(left.filter((line) => /^(?:import|from) /.test(line)));
  const used = wordsIn(left.filter((line) => !isBlank(line) && !isComment(line)));
  const isNeeded = dropped.some(({ name }) => used.has(name) && !imported.has(name));
  return dropped.length > 0 && !isNeeded ? left : undefined;
}
