import { type FileChange, indentOf, isBlank } from "./change.js";

/** A function or method with the comments and decorators above it. Lines are counted from 0, without `to`. */
export interface Definition {
  name: string;
  from: number;
  /** The line that names it. */
  head: number;
  to: number;
  lines: string[];
}

const FUNCTION = /^(?:\s*(?:async )?def |(?:export )?(?:async )?function\*? )(\w+)/;
const METHOD = /^(?: {2}| {4}|\t)(?:static |async |private )*(?!if|for|while|switch|catch)(#?\w+)\(.*\{$/;
const PREAMBLE = /^\s*(?:@|#\s|\/\/|\/\*|\*)/;

/** Found by indentation, and not with the parser that extraction uses, so that their mistakes are not shared. */
export function definitionsOf(lines: string[]): Definition[] {
  const found: Definition[] = [];
  for (let head = 0; head < lines.length; head += 1) {
    const line = lines[head] ?? "";
    const name = (FUNCTION.exec(line) ?? METHOD.exec(line))?.[1];
    if (!name) continue;
    let from = head;
    // The lines inside a block comment need not start with a star.
    if (lines[head - 1]?.trimEnd().endsWith("*/"))
      from = lines.findLastIndex((each, at) => at < head && /^\s*\/\*/.test(each));
    if (from < 0) from = head;
    while (PREAMBLE.test(lines[from - 1] ?? "")) from -= 1;
    const to = endOf(head, lines);
    found.push({ name, from, head, to, lines: lines.slice(from, to) });
    head = to - 1;
  }
  return found;
}

/** The rewritten and new definitions, where they are all that changes and their names leave no doubt. */
export function changedDefinitions({ before, after }: FileChange): Definition[] | undefined {
  const old = definitionsOf(before);
  const fresh = definitionsOf(after);
  const twins = ({ name }: Definition, among: Definition[]): Definition[] => among.filter((one) => one.name === name);
  const changed = fresh.filter((one) => !twins(one, old).some((twin) => twin.lines.join() === one.lines.join()));
  const isClear = (one: Definition): boolean =>
    twins(one, fresh).length === 1 &&
    (twins(one, old).length === 1 || (twins(one, old).length === 0 && !isMethod(one)));
  const replaced = changed.flatMap((one) => twins(one, old));
  const sameElsewhere = textOutside(changed, after) === textOutside(replaced, before);
  return replaced.length > 0 && changed.every(isClear) && sameElsewhere ? changed : undefined;
}

export function isMethod(definition: Definition): boolean {
  return indentOf(definition.lines[0] ?? "") !== "";
}

function endOf(head: number, lines: string[]): number {
  const depth = indentOf(lines[head] ?? "").length;
  let end = head + 1;
  for (let at = end; at < lines.length; at += 1) {
    const line = lines[at] ?? "";
    if (isBlank(line)) continue;
    const own = indentOf(line).length;
    if (own < depth || (own === depth && !/^\s*[)\]}]/.test(line))) break;
    end = at + 1;
  }
  return end;
}

function textOutside(definitions: Definition[], lines: string[]): string {
  return lines
    .filter((line, at) => !isBlank(line) && !definitions.some(({ from, to }) => at >= from && at < to))
    .join();
}
