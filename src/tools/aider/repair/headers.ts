import { keptAt } from "../../../edit/difference.js";
import { definedName } from "../../../syntax/names.js";

/** A line that is not blank. */
interface Line {
  text: string;
  /** The index of the line that opens the block in which this one stands, or -1. */
  opener: number;
}

/** A header as C and Java write it: types, then the name. Its brace or its parameters may be on later lines. */
const TYPED_HEADER =
  /^(?!(?:return|else|elif|if|for|while|with|await|new|throw|raise|yield)\b)\w[\w\s:<>,*&[\]]*\s[*&]*([\w:]+)\(/;

/**
 * Whether a change removes a function's header and leaves the end of its body behind. A model does that when it
 * quotes a header only to mark a place, and forgets to put it back:
 *
 *     -def total(items):
 *     +def tax(items):
 *     +    return 0.2
 *          return sum(items)
 *
 * This still parses. The body may keep its place under a new header with the same name, or under another function's
 * with no new code in between, which is a rename. Blocks are found by indentation, which serves any language.
 */
export function losesHeader(before: string, after: string): boolean {
  if (!removesAnyHeader(before, after)) return false;
  const old = linesOf(before);
  const fresh = linesOf(after);
  const kept = keptAt(old.map(textOf), fresh.map(textOf));
  const keptLines = new Set(kept);
  return old.some(({ text }, header) => {
    const name = kept[header] === -1 ? functionName(text) : undefined;
    if (name === undefined) return false;
    const rest = restOfBody(old, kept, header);
    if (rest === undefined) return false;
    const restNow = kept[rest] ?? -1;
    const headerNow = fresh[restNow]?.opener ?? -1;
    const nameNow = functionName(fresh[headerNow]?.text ?? "");
    if (nameNow === name) return false;
    return nameNow === undefined || keptLines.has(headerNow) || restNow - headerNow > rest - header;
  });
}

/** Most changes do not, and that is quick to see. */
function removesAnyHeader(before: string, after: string): boolean {
  const old = before.split("\n");
  return keptAt(old, after.split("\n")).some((now, index) => now === -1 && functionName(old[index] ?? ""));
}

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  const open: Array<{ index: number; depth: number }> = [];
  for (const line of text.split("\n")) {
    const depth = line.search(/\S/);
    if (depth === -1) continue;
    // A brace on its own line, or the end of a long list of parameters, is still part of the header.
    const continuesHeader = /^\s*(\{\s*$|\))/.test(line);
    while (!continuesHeader && (open.at(-1)?.depth ?? -1) >= depth) open.pop();
    lines.push({ text: line.trimEnd(), opener: open.at(-1)?.index ?? -1 });
    if (!continuesHeader) open.push({ index: lines.length - 1, depth });
  }
  return lines;
}

function textOf({ text }: Line): string {
  return text;
}

function functionName(line: string): string | undefined {
  return definedName(line) ?? TYPED_HEADER.exec(line.trim().slice(0, 300))?.[1];
}

/** The first of the body's statements from which on all of it is kept. */
function restOfBody(lines: readonly Line[], kept: readonly number[], header: number): number | undefined {
  let rest: number | undefined;
  for (let index = header + 1; index < lines.length; index++) {
    const line = lines[index];
    if (!line || line.opener < header) break;
    if (kept[index] === -1) rest = undefined;
    else if (line.opener === header && /\w/.test(line.text)) rest ??= index;
  }
  return rest;
}
