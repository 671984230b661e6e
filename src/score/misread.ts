import { linesOf } from "../edit/lines.js";
import { textIn } from "../edit/readings/workspace.js";
import type { ReadBlock, TextFiles } from "../edit/types.js";
import { definedName } from "../syntax/names.js";
import { loadSyntax } from "../syntax/parser.js";
import { breaksIndentation } from "../syntax/python-indentation.js";
import type { JudgedRound } from "./round.js";

/**
 * A file that the extracted code gives a syntax error or a second definition of a name, where a lost block could not be
 * taken literally. The fault may then be the model's or the reader's, and must not be held against the model.
 */
export async function mayBeMisread(rounds: readonly JudgedRound[], meant: TextFiles): Promise<string | undefined> {
  const lost = rounds.flatMap(({ analysis, delivery }) => analysis.blocks.filter((_, at) => !delivery.landed[at]));
  const paths = Object.keys(meant).filter((path) => lost.some((block) => block.path === path && isInterpreted(block)));
  const syntax = await loadSyntax(paths);
  return paths.find((path) => {
    const before = textIn(rounds[0]?.context.files ?? {}, path) ?? "";
    const after = textIn(meant, path) ?? "";
    const gainsError = syntax.outline(path, after)?.hasError && !syntax.outline(path, before)?.hasError;
    return gainsError || breaksIndentation(path, before, after) || doubledIn(after) > doubledIn(before);
  });
}

function doubledIn(text: string): number {
  const names = linesOf(text).flatMap((line) => (/^\S/.test(line) && definedName(line)) || []);
  return names.length - new Set(names).size;
}

function isInterpreted({ match, causes }: ReadBlock): boolean {
  return match === "none" || causes.some((cause) => cause === "markers" || cause === "elision");
}
