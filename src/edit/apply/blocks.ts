import { indentOf, isBlank, type Lines } from "../lines.js";
import { isComment, isDecorator } from "../placeholder.js";

/** A statement with all that is indented below it. It goes by indentation, so it needs no grammar. */
export interface Block {
  /** The blank lines, comments and decorators above it. */
  lead: string[];
  /** Its first line, and any that carry it on, as `) {` and `} else {` do. */
  head: string[];
  body: string[];
  /** The line that closes its brackets. */
  tail: string[];
}

const CLOSER = /^\s*[)\]}]/;

/**
 * Cuts lines into blocks at the indentation of the first, and gives what follows the last as `rest`. It is `undefined`
 * if a line lies further left. A comment that `standsAlone` is a block of its own.
 */
export function blocksOf(
  lines: Lines,
  standsAlone = (_line: string): boolean => false,
): { blocks: Block[]; rest: Lines } | undefined {
  const margin = indentOf(lines.find((line) => !isBlank(line)) ?? "").length;
  const blocks: Block[] = [];
  let waiting: string[] = [];
  for (const line of lines) {
    const depth = indentOf(line).length;
    const current = blocks.at(-1);
    const continuesComment = depth === margin + 1 && /^\s*\*(?:\s|\/|$)/.test(line);
    if (isBlank(line) || continuesComment || (depth === margin && leadsIn(line) && !standsAlone(line))) {
      waiting.push(line);
      continue;
    }
    if (depth < margin) return undefined;
    if (depth === margin && !CLOSER.test(line)) blocks.push({ lead: waiting, head: [line], body: [], tail: [] });
    else if (!current) return undefined;
    else {
      if (current.tail.length > 0) current.head.push(...current.body.splice(0), ...current.tail.splice(0));
      current.body.push(...waiting);
      (depth === margin ? current.tail : current.body).push(line);
    }
    waiting = [];
  }
  return { blocks, rest: waiting };
}

export function linesOfBlock({ lead, head, body, tail }: Block): string[] {
  return [...lead, ...head, ...body, ...tail];
}

/** The line after the last of the block that starts at a line. */
export function endOfBlock(lines: Lines, start: number): number {
  const margin = indentOf(lines[start] ?? "").length;
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (isBlank(line)) continue;
    const depth = indentOf(line).length;
    if (depth < margin || (depth === margin && !CLOSER.test(line))) break;
    end = at + 1;
  }
  return end;
}

function leadsIn(line: string): boolean {
  return isComment(line) || isDecorator(line);
}
