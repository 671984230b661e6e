import type { Evidence } from "../../schema/block.js";
import type { Lines } from "../lines.js";
import type { Fence } from "./fences.js";
import type { Marker } from "./markers.js";

/** These lines give way to those. */
export interface Rewrite {
  search: Lines;
  replace: Lines;
}

export interface FileName {
  text: string;
  /** On a line of its own, in a comment on the first line, or carried on from the edit before. */
  source: "line" | "comment" | "previous";
  /** The line as written, where it holds more than the name. */
  decorated?: string;
}

/** An edit as the reply gives it, before any file is looked at. */
export interface Edit {
  /** A listing is plain code: a whole file, some definitions, or no edit at all. Its text is in `replace`. */
  kind: "search-replace" | "hunk" | "listing" | "unread";
  /** How it is written. `other` is a tool call or a shell command. */
  syntax: "blocks" | "udiff" | "patch" | "fence" | "bare" | "other";
  name?: FileName;
  /** The likeliest first. There are several where a line may be a marker or content. */
  versions: [Rewrite, ...Rewrite[]];
  /** What is wrong with its markers. */
  faults: Evidence[];
  fence?: Fence;
  /** Where it says that it goes: at a line, counted from 0, below a line with this text, or at every match. */
  hint?: { line?: number; below?: string; everywhere?: boolean };
  /** Its lines ended in CRLF. */
  crlf?: boolean;
  /** The paths in the prose just before it and just after it, the nearest first. */
  mentioned?: { before: string[]; after: string[] };
}

/** The text that is being parsed. */
export interface Scan {
  lines: Lines;
  markers: readonly (Marker | undefined)[];
  /** The text from a line on. */
  textFrom(at: number): string;
  isKnown(path: string): boolean;
  /** The name on the last line of prose. */
  label(): FileName | undefined;
  /** Parses text that an edit wraps. */
  parse(text: string): Edit[];
}

/** What a parser claims: the lines up to `next`. It may hand lines back as `prose`, or say that a fence only `wraps` blocks. */
export interface Parsed {
  edits: Edit[];
  next: number;
  prose?: string;
  wraps?: Fence;
}

export type Parser = (scan: Scan, at: number) => Parsed | undefined;

/** An edit that has only new text. */
export function plainEdit(kind: Edit["kind"], syntax: Edit["syntax"], replace: Lines, name?: FileName): Edit {
  return { kind, syntax, name, versions: [{ search: [], replace }], faults: [] };
}
