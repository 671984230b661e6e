import { definedName } from "../../syntax/names.js";
import { indentOf, type Lines, splice, trimBlank } from "../lines.js";
import { isDecorator } from "../placeholder.js";
import { blocksOf, endOfBlock } from "./blocks.js";
import { reindent } from "./indentation.js";
import { fillPlaceholders } from "./placeholders.js";
import { flatten, type Source } from "./source.js";

/**
 * An indented function that the file has only inside another, or inside an object, goes in the place of that one.
 * There is a version for each such place.
 */
export function placeNested(file: Source, listed: Lines): Lines[] {
  const lines = trimBlank(listed);
  const [block, ...others] = blocksOf(lines)?.blocks ?? [];
  const name = definedName(block?.head[0] ?? "");
  if (!block || name === undefined || others.length > 0 || indentOf(lines[0] ?? "") === "") return [];
  if (flatten(file.pieces).some((piece) => piece.name === name)) return [];
  return file.lines.flatMap((line, at) => {
    if (definedName(line) !== name) return [];
    let start = at;
    while (block.lead.some(isDecorator) && isDecorator(file.lines[start - 1])) start--;
    const end = endOfBlock(file.lines, at);
    const fitted = reindent(lines, indentOf(line), lines, file.lines);
    const [filled] = fillPlaceholders(file.lines.slice(start, end), fitted).versions;
    return filled ? [splice(file.lines, start, end, filled)] : [];
  });
}
