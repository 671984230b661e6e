import type { Evidence } from "../../schema/block.js";

/** One way to take an edit's text: these lines give way to those. */
export interface Reading {
  search: string[];
  replace: string[];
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
  kind: "search-replace" | "hunk" | "listing";
  name: FileName | undefined;
  /** The likeliest first. There are several where a line may be a marker or content. */
  readings: [Reading, ...Reading[]];
  /** What is wrong with its envelope. */
  faults: Evidence[];
  /** The envelope is so damaged that the text cannot be trusted. */
  broken?: boolean;
  /** Its lines ended in CRLF. */
  crlf?: boolean;
  /** The fence's language. */
  language: string;
  /** The prose between the edit before and this one. */
  lead: string;
  /** Where a hunk's header puts it, counted from 0. */
  line?: number | undefined;
  /** A listing that stood between markers, with no divider. */
  wrapping?: "markers";
}
