import { foldCharacters } from "./characters.js";

/** Versions of a document share the lines that did not change. */
export interface Line {
  readonly text: string;
  /** "" where the line takes the document's own line end. */
  readonly end: string;
  /** Its index in the file before the reply; -1 for a line that an edit wrote. */
  readonly origin: number;
  /** Filled by `keyOfLine`. */
  key: string | undefined;
}

/** A file as lines, with all that is needed to give its bytes back. */
export interface Document {
  readonly lines: readonly Line[];
  readonly bom: boolean;
  /** The most common line end. */
  readonly lineEnd: string;
  readonly finalNewline: boolean;
}

export function parseDocument(text: string): Document {
  const bom = text.startsWith("\ufeff");
  const body = bom ? text.slice(1) : text;
  const lines: Line[] = [];
  const counts = new Map<string, number>();
  const plain = !body.includes("\r");
  const parts = body.split(plain ? "\n" : /(\r\n|\n|\r)/);
  for (let at = 0; at < parts.length - 1; at += plain ? 1 : 2) {
    const end = plain ? "\n" : (parts[at + 1] ?? "");
    if (!plain) counts.set(end, (counts.get(end) ?? 0) + 1);
    lines.push({ text: parts[at] ?? "", end, origin: lines.length, key: undefined });
  }
  const rest = parts.at(-1);
  if (rest) lines.push({ text: rest, end: "", origin: lines.length, key: undefined });
  const lineEnd = [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "\n";
  return { lines, bom, lineEnd, finalNewline: !rest };
}

export function printDocument({ lines, bom, lineEnd, finalNewline }: Document): string {
  const open = finalNewline ? -1 : lines.length - 1;
  const body = lines.map((line, at) => (at === open && line.text ? line.text : line.text + (line.end || lineEnd)));
  return (bom ? "\ufeff" : "") + body.join("");
}

export function newLine(text: string): Line {
  return { text, end: "", origin: -1, key: undefined };
}

export function replaceLines(document: Document, start: number, end: number, lines: readonly Line[]): Document {
  return { ...document, lines: document.lines.slice(0, start).concat(lines, document.lines.slice(end)) };
}

export function textsOf(lines: readonly Line[]): string[] {
  return lines.map((line) => line.text);
}

export function joinLines(texts: readonly string[]): string {
  return texts.map((text) => `${text}\n`).join("");
}

/** A line without its whitespace and look-alike characters; "" for a blank line. */
export function keyOf(text: string): string {
  return foldCharacters(text).replace(/\s+/g, "");
}

/** Lines that repeat share one key, which is then quick to make and to compare. */
const recentKeys = new Map<string, string>();
const MAX_RECENT_KEYS = 512;

export function keyOfLine(line: Line): string {
  if (line.key === undefined) {
    if (recentKeys.size >= MAX_RECENT_KEYS) recentKeys.clear();
    line.key = recentKeys.get(line.text) ?? keyOf(line.text);
    recentKeys.set(line.text, line.key);
  }
  return line.key;
}

export function isBlank(text: string): boolean {
  return text.trim() === "";
}

export function indentOf(text: string): string {
  return text.slice(0, text.length - text.trimStart().length);
}

export function sameTexts(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((text, at) => text === b[at]);
}

/** Without the blank lines at either end. */
export function trimBlank(texts: readonly string[]): string[] {
  const first = texts.findIndex((text) => !isBlank(text));
  return first < 0 ? [] : texts.slice(first, texts.findLastIndex((text) => !isBlank(text)) + 1);
}
