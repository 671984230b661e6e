import { indentOf, isBlank } from "../document.js";
import { startsDiff } from "./hunks.js";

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
/** How many lines ahead a docstring or block comment is followed. */
const MAX_QUOTED = 200;
/** Even, so that a longer run of fences counts as paired. */
const MAX_COUNTED = 20;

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
  let quote: string | undefined;
  let inExample = false;
  let isDiff = /^(?:diff|patch)/.test(fence.info);
  for (let index = at + 1; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const inner = fenceOn(line);
    // A hunk quotes any stretch of a file, so its strings need not end.
    isDiff ||= startsDiff(lines, index);
    if (!prose && !inner) quote = isDiff ? undefined : quoteAfter(line, quote);
    // A fence in a docstring or a block comment is content, if that string ends before the last fence.
    if (!quote) inExample = false;
    else if (inner && (inExample || canOpen(lines, index)) && endsAhead(lines, index, quote, isName)) {
      inExample = !inExample;
      continue;
    }
    if (closes(line, fence)) {
      if (depth > 0) depth--;
      else if (prose && inner?.mark === fence.mark && opensBareFence(lines, index, fence, isName)) depth++;
      else return upTo(index, true, index + 1);
    } else if (inner?.mark === fence.mark && indentOf(line).length <= fence.indent.length) {
      if (isName(lines[index - 1] ?? "") && index - 1 > at) return upTo(index - 1, false, index - 1);
      if (!prose && depth === 0 && closersAhead(lines, index, fence, isName) % 2 === 1)
        return upTo(index, false, index);
      depth++;
    } else if (!prose && depth === 0 && isClosedInline(line, fence)) {
      return upTo(index, true, index + 1, [line.trimEnd().replace(/`+$|<\/\w+>$/, "")]);
    }
  }
  // A fence of four backticks is often closed with three, and a tag with backticks.
  const isStray = (line: string) => isClosingFence(line) && indentOf(line).length <= fence.indent.length + 3;
  const others = lines.flatMap((line, index) => (index > at && (fenceOn(line) || isStray(line)) ? [index] : []));
  const last = others.at(-1) ?? at;
  const stands = others.length % 2 === 1 && isStray(lines[last] ?? "");
  return stands ? upTo(last, true, last + 1) : upTo(lines.length, false, lines.length);
}

/** What would end the docstring or block comment that is open after this line. */
export function quoteAfter(line: string, open: string | undefined): string | undefined {
  if (open === "*/") return line.includes("*/") ? undefined : open;
  if (line.split('"""').length % 2 === 0) return open ? undefined : '"""';
  return open ?? (/^\s*\/\*/.test(line) && !line.includes("*/") ? "*/" : undefined);
}

/** A bare fence opens nothing where the next fence has a language: it closes a quotation that stops inside a string. */
function canOpen(lines: readonly string[], at: number): boolean {
  if (fenceOn(lines[at] ?? "")?.info) return true;
  const next = lines.slice(at + 1, at + MAX_QUOTED).find((line) => fenceOn(line));
  return !fenceOn(next ?? "")?.info;
}

function endsAhead(lines: readonly string[], at: number, quote: string, isName: (line: string) => boolean): boolean {
  const ahead = lines.slice(at + 1, at + MAX_QUOTED);
  const end = ahead.findIndex((line) => line.includes(quote));
  const startsFile = (line: string, index: number) =>
    fenceOn(line) !== undefined &&
    (isName(ahead[index - 1] ?? "") ||
      (/^(?:python|js|ts|javascript|typescript)$/.test(fenceOn(line)?.info ?? "") && index < 3));
  return end >= 0 && !ahead.slice(0, end).some(startsFile);
}

function closes(line: string, { mark, indent }: Fence): boolean {
  if (!isClosingFence(line) || indentOf(line).length > indent.length) return false;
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
  for (let index = at + 1; index < lines.length && count < MAX_COUNTED; index++) {
    const line = lines[index] ?? "";
    if (fenceOn(line)?.mark !== fence.mark) continue;
    if (isName(lines[index - 1] ?? "")) break;
    count++;
  }
  return count;
}
