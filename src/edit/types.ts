import type { Block, Evidence } from "../schema/block.js";
import type { Cause, Drift, EditFormat } from "../schema/vocabulary.js";
import type { Rewrite } from "./parse/edit.js";

/** Files by path, as their real text: a BOM and line ends are kept. */
export type TextFiles = Readonly<Record<string, string>>;

/** A reply, and the repository that it was written for. */
export interface ReplyContext {
  reply: string;
  /** The reply reached the token limit. */
  cutOff: boolean;
  format: EditFormat;
  files: TextFiles;
  /** The files in the chat, which need not exist. They come first where a name is missing or unclear. */
  editable: readonly string[];
  readOnly: readonly string[];
  /** The files in earlier rounds, for `stale`. */
  earlier?: readonly TextFiles[];
  /** Reasoning that came in a field of its own. */
  reasoning?: string;
  /** What the model was asked to do. It is read only for the names of files, as the read-only files are. */
  task?: string;
}

/** Lines `start` to `end`, counted from 0, `end` excluded. */
export interface Span {
  start: number;
  end: number;
}

/** A block with its text. */
export interface ReadBlock extends Block {
  search: string;
  replace: string;
  /** It has a place in its file. In a draft or a reply that was cut off, it is not `extracted` even so. */
  placed: boolean;
  /** The lines that it stands for, context included, in the file as it was before the reply. */
  span?: Span;
  /** Its stretch of the file before and after it, without what the model put on the lines. */
  change?: Rewrite;
  /** The file's text that is closest to SEARCH, and its first line, counted from 1. */
  nearest?: { line: number; text: string };
  /** A line of it that stands for code which was left out. Written as it is, it destroys that code. */
  placeholder?: string;
}

export interface ReplyAnalysis {
  /** Empty when the reply holds no code. */
  blocks: ReadBlock[];
  /** What may trip a tool in the reply as a whole, such as a draft or a stray fence. */
  evidence: Evidence[];
  causes: Cause[];
  /** The changed files in each way that the reply can be taken, the likeliest first. Empty when that cannot be told. */
  readings: TextFiles[];
  /** For each reading, a few words on what sets it apart. */
  labels: string[];
  /** The likeliest reading; `null` when there is none, or none is likelier than the rest. */
  extracted: TextFiles | null;
  /** The readings after the first. */
  alternatives: TextFiles[];
  /** The same readings, each analysed as if it were the only one. */
  others: OtherReading[];
  /** The changed files if only these blocks had been sent. Those that are not `placed` change nothing. */
  extractOnly(blocks: readonly number[]): TextFiles;
}

export interface OtherReading {
  analysis: ReplyAnalysis;
  /** It has the same new code as the first reading, in another place, so passing tests show which was meant. */
  settledByTests: boolean;
  /** It takes an earlier version of the code than the first reading does, and counts only where that one fails. */
  isEarlierVersion: boolean;
}

/** What became of a reply, read from the bytes alone. */
export interface Delivery {
  /** `lost` is `rejected` or `dropped`, depending on what Aider reported. */
  effect: "none" | "exact" | "lenient" | "misapplied" | "partial" | "lost";
  /** For each block, whether the files now are as it meant. */
  landed: boolean[];
  drift: Drift[];
  /** What was written that was not meant, a sentence each. */
  damage: string[];
}
