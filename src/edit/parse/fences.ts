import { indentOf, isBlank, type Lines, trimBlank } from "../lines.js";
import type { FileName } from "./edit.js";

export interface Fence {
  /** As it opens: a run of backticks or tildes, or a tag such as `<source>`. */
  mark: string;
  /** What follows the mark, and the language that this names, in lower case. */
  info: string;
  language: string;
  /** What stands before it on its line: an indentation, or prose. */
  before: string;
  /** The line above it, and the file that its own line names. */
  above?: string;
  name?: FileName;
}

export interface FenceEnd {
  content: Lines;
  closed: boolean;
  /** The first line after it. */
  next: number;
}

const RUN = /^([ \t]*)(`{3,}|~{3,})([^`]*)$/;
const AFTER_PROSE = /^([^`]*(?:`[^`]+`[^`]*)*?[:.\w]\s*)(`{3,})([\w+#-]+)\s*$/;
const TAG = /^([ \t]*)(<(?:source|code|pre|codeblock|sourcecode)>)([\w+#./: -]*)$/;
const CLOSING = /^[ \t]*(?:`{3,}|~{3,}|<\/(?:source|code|pre|codeblock|sourcecode)>)\s*$/;
const MAX_LENGTH = 400;
/** How many lines ahead a docstring, a block comment or a nested fence is followed. */
const MAX_REACH = 400;

/** The fence that a line would open. With `afterProse`, it may stand at the end of a sentence. */
export function fenceOn(line: string, afterProse = false): Fence | undefined {
  if (line.length > MAX_LENGTH) return undefined;
  const late = afterProse && line.includes("```") ? AFTER_PROSE.exec(line) : null;
  const [, before = "", mark, info = ""] = RUN.exec(line) ?? TAG.exec(line) ?? late ?? [];
  const language = /^[\w+#-]*(?![\w./])/.exec(info.trim())?.[0].toLowerCase() ?? "";
  return mark ? { mark, info: info.trim(), language, before } : undefined;
}

export function isClosingFence(line: string): boolean {
  return line.length <= MAX_LENGTH && CLOSING.test(line);
}

/** The lines inside a fence, where the fence is all there is. */
export function unfence(lines: Lines): Lines {
  const inner = trimBlank(lines);
  const body = inner.slice(1, -1);
  const wrapped = inner.length >= 2 && fenceOn(inner[0] ?? "") && isClosingFence(inner.at(-1) ?? "");
  return wrapped && !body.some((line) => fenceOn(line)) ? body : lines;
}

/**
 * Finds the end of the fence that opens on line `at`. In code, fences inside a docstring or a block comment are
 * content. In a `document`, such as Markdown, fences nest. A fence that is left open ends where the next one starts.
 */
export function endOfFence(
  lines: Lines,
  at: number,
  fence: Fence,
  document: boolean,
  isName: (line: string) => boolean,
): FenceEnd {
  const margin = isBlank(fence.before) ? fence.before : "";
  const closer = fence.mark.replace("<", "</");
  const upTo = (end: number, closed: boolean, last: Lines = []): FenceEnd => {
    const content = [...lines.slice(at + 1, end), ...last];
    const shifted = content.every((line) => isBlank(line) || line.startsWith(margin));
    const next = closed ? end + 1 : end;
    return { content: shifted ? content.map((line) => line.slice(margin.length)) : content, closed, next };
  };
  const fencesAhead = (from: number): number => {
    const ahead = lines.slice(from + 1, from + MAX_REACH);
    const fences = ahead.flatMap((line, index) => (fenceOn(line)?.mark === fence.mark ? index : []));
    const nextFile = fences.findIndex((index) => isName(ahead[index - 1] ?? ""));
    return nextFile < 0 ? fences.length : nextFile;
  };
  let depth = 0;
  for (let index = at + 1; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const previous = lines[index - 1] ?? "";
    const isOuter = indentOf(line).length <= margin.length;
    if (isOuter && isClosingFence(line) && line.trim().startsWith(closer)) {
      const next = lines[index + 1] ?? "";
      const standsOpen = document && /^\s*$|:\s*$|^#/.test(previous) && !isBlank(next) && !isName(next);
      if (depth > 0) depth--;
      else if (standsOpen && fencesAhead(index) >= 2) depth++;
      else return upTo(index, true);
    } else if (isOuter && fenceOn(line)?.mark === fence.mark) {
      if (isName(previous) && index - 1 > at) return upTo(index - 1, false);
      if (!document && depth === 0 && fencesAhead(index) % 2 === 1) return upTo(index, false);
      depth++;
    } else if (
      !document &&
      line.endsWith(closer) &&
      /^(?![-+]|\s*[#/*])[^`]*[\w})\];]$/.test(line.slice(0, -closer.length))
    ) {
      return upTo(index, true, [line.slice(0, -closer.length)]);
    } else if (!document && !/^(?:diff|patch)/.test(fence.info)) index = endOfLongText(lines, index, isName);
  }
  // A fence of four backticks is often closed with three, and a tag with backticks.
  const isOuterFence = (line: string): boolean =>
    indentOf(line).length <= margin.length && (fenceOn(line) !== undefined || isClosingFence(line));
  const others = lines.flatMap((line, index) => (index > at && isOuterFence(line) ? index : []));
  const last = others.at(-1) ?? at;
  return others.length % 2 === 1 && isClosingFence(lines[last] ?? "") ? upTo(last, true) : upTo(lines.length, false);
}

/**
 * The last line of the docstring or block comment that opens on line `at`; or `at` if none does. A quotation may
 * stop inside one, so it counts only if the fences in it pair up as those of examples do.
 */
export function endOfLongText(lines: Lines, at: number, isName: (line: string) => boolean): number {
  const line = lines[at] ?? "";
  const opensComment = /^\s*\/\*/.test(line) && !line.includes("*/");
  if (!opensComment && line.split('"""').length % 2 === 1) return at;
  const ahead = lines.slice(at + 1, at + MAX_REACH);
  const end = ahead.findIndex((each) => each.includes(opensComment ? "*/" : '"""'));
  const fences = ahead.flatMap((each, index) => (index < end && (fenceOn(each) || isClosingFence(each)) ? index : []));
  const closers = fences.filter((_, count) => count % 2 === 1);
  const paired = closers.every((index) => isClosingFence(ahead[index] ?? "") && !isName(ahead[index - 1] ?? ""));
  return fences.length % 2 === 0 && paired ? at + 1 + end : at;
}
