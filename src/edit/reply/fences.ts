import { indentOf, isBlank } from "../document.js";

export interface Fence {
  /** The run of backticks or tildes, or the tag's name. */
  mark: string;
  info: string;
  indent: string;
  /** What stands before it on its line. */
  before: string;
}

const RUN = /^([ \t]*)(`{3,}|~{3,})([^`]*)$/;
const AFTER_PROSE = /^([^`]*(?:`[^`]+`[^`]*)*?[:.\w]\s*)(`{3,})([\w+#-]+)\s*$/;
const TAG = /^([ \t]*)<(source|code|pre|codeblock|sourcecode)(?: [^<>]*)?>([\w+#./ -]*)$/;
const CLOSING = /^[ \t]*(?:`{3,}|~{3,}|<\/(?:source|code|pre|codeblock|sourcecode)>)\s*$/;
const MAX_LENGTH = 400;

/** The fence that a line would open. */
export function fenceOn(line: string): Fence | undefined {
  if (line.length > MAX_LENGTH) return undefined;
  const [, indent = "", mark, info = ""] = RUN.exec(line) ?? TAG.exec(line) ?? [];
  return mark ? { mark, info: info.trim(), indent, before: "" } : undefined;
}

/** A fence that opens at the end of a sentence or a file's name. */
export function fenceAfterProse(line: string): Fence | undefined {
  if (line.length > MAX_LENGTH || !line.includes("```")) return undefined;
  const [, before = "", mark, info = ""] = AFTER_PROSE.exec(line) ?? [];
  return mark ? { mark, info, indent: "", before } : undefined;
}

export function isClosingFence(line: string): boolean {
  return line.length <= MAX_LENGTH && CLOSING.test(line);
}

export interface Fenced {
  content: string[];
  closed: boolean;
  /** The first line after it. */
  next: number;
}

/** Reads the fence that opens on line `at`. In `prose`, such as Markdown, fences of the same length may nest. */
export function readFenced(
  lines: readonly string[],
  at: number,
  fence: Fence,
  prose: boolean,
  isName: (line: string) => boolean,
): Fenced {
  const upTo = (end: number, closed: boolean, next: number, last: string[] = []): Fenced => {
    const content = [...lines.slice(at + 1, end), ...last];
    const shifted = content.every((line) => isBlank(line) || line.startsWith(fence.indent));
    return { content: shifted ? content.map((line) => line.slice(fence.indent.length)) : content, closed, next };
  };
  let depth = 0;
  for (let index = at + 1; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const inner = fenceOn(line);
    if (closes(line, fence)) {
      if (depth > 0) depth--;
      else if (prose && inner?.mark === fence.mark && opensBareFence(lines, index, fence, isName)) depth++;
      else return upTo(index, true, index + 1);
    } else if (inner?.mark === fence.mark && indentOf(line).length <= fence.indent.length + 1) {
      if (isName(lines[index - 1] ?? "") && index - 1 > at) return upTo(index - 1, false, index - 1);
      if (!prose && closersAhead(lines, index, fence, isName) % 2 === 1) return upTo(index, false, index);
      depth++;
    } else if (!prose && depth === 0 && isClosedInline(line, fence)) {
      return upTo(index, true, index + 1, [line.trimEnd().replace(/`+$|<\/\w+>$/, "")]);
    }
  }
  // A fence of four backticks is often closed with three, and a tag with backticks.
  const last = lines.findLastIndex((line, index) => index > at && isClosingFence(line));
  return last > at && !(prose && depth > 0) ? upTo(last, true, last + 1) : upTo(lines.length, false, lines.length);
}

function closes(line: string, { mark, indent }: Fence): boolean {
  if (!isClosingFence(line) || indentOf(line).length > indent.length + 1) return false;
  return /^\w/.test(mark) ? line.trim() === `</${mark}>` : line.trim().startsWith(mark);
}

function isClosedInline(line: string, { mark }: Fence): boolean {
  const end = /^\w/.test(mark) ? `</${mark}>` : mark;
  return line.endsWith(end) && /^\s*[})\];]+$/.test(line.slice(0, -end.length));
}

/** A bare fence inside Markdown opens a block when it stands as one would, and enough fences follow to close both. */
function opensBareFence(
  lines: readonly string[],
  at: number,
  fence: Fence,
  isName: (line: string) => boolean,
): boolean {
  const [previous = "", next = ""] = [lines[at - 1], lines[at + 1]];
  const standsOpen = isBlank(previous) || /:\s*$|^#/.test(previous);
  return standsOpen && !isBlank(next) && !isName(next) && closersAhead(lines, at, fence, isName) >= 2;
}

/** The fence lines between here and the next file. */
function closersAhead(lines: readonly string[], at: number, fence: Fence, isName: (line: string) => boolean): number {
  let count = 0;
  for (let index = at + 1; index < lines.length && count < 100; index++) {
    const line = lines[index] ?? "";
    if (fenceOn(line)?.mark !== fence.mark) continue;
    if (isName(lines[index - 1] ?? "")) break;
    count++;
  }
  return count;
}
