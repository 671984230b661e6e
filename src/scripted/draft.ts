import { extname } from "node:path";
import type { Finish } from "../schema/recording.js";
import type { BaseFormat } from "../schema/vocabulary.js";
import type { FileChange } from "./change.js";
import type { Chat } from "./chat.js";
import { BACKTICKS, type Fence, markdownFence } from "./fence.js";
import { hunksOf, type Line, markedLines, placesOf, searchOf } from "./hunks.js";
import type { Random } from "./random.js";

/** One edit of a reply. */
export interface DraftEdit {
  change: FileChange;
  format: BaseFormat;
  /** The line that names the file; `null` leaves it out. */
  name: string | null;
  fence: Fence;
  /** The word after the opening fence. */
  language: string;
  lines: Line[];
  /** The lines of the file that it is aimed at, counted from 0 and without `to`. */
  home: { from: number; to: number };
  /** Prose that goes before it. */
  lead?: string;
  /** Alters its lines once they are written. */
  retouch?: (written: string[]) => string[];
}

/** A reply before it is written out. */
export interface ReplyDraft {
  /** What the reply means, however it is written. */
  changes: FileChange[];
  opening: string;
  pieces: DraftEdit[];
  closing: string;
  finish: Finish;
  /** Alters its text once it is written. */
  retouch?: (text: string) => string;
}

const OPENINGS = [
  "Here are the changes that the task asks for.",
  "I followed the specification. These are the edits:",
  "The following changes implement the requested behaviour.",
  "This should do it:",
];
const CLOSINGS = ["", "", "That covers every case in the specification.", "The rest stays as it is."];
const CONTEXTS = [0, 1, 2, 2, 3, 3, 6];
const LANGUAGES: Record<string, string> = {
  ".js": "javascript",
  ".mjs": "javascript",
  ".ts": "typescript",
  ".py": "python",
  ".md": "markdown",
};

/** A faultless reply that makes these changes. */
export function draftOf(changes: FileChange[], chat: Chat, random: Random): ReplyDraft {
  const pieces = piecesOf(changes, chat.format, chat, random.pick(CONTEXTS));
  // The prompt of the patch format allows nothing before the patch or after it.
  const prose =
    chat.bareFile || chat.format === "patch"
      ? { opening: "", closing: "" }
      : { opening: random.pick(OPENINGS), closing: random.pick(CLOSINGS) };
  return { changes, pieces, finish: "stop", ...prose };
}

export function piecesOf(changes: FileChange[], format: BaseFormat, chat: Chat, context: number): DraftEdit[] {
  return changes.flatMap((change) => {
    const whole = isListing({ format }) || change.before.length === 0;
    const hunks = whole ? [markedLines(change.before, change.after)] : hunksOf(change, context);
    return hunks.map((lines) => pieceOf(change, lines, format, chat));
  });
}

export function pieceOf(change: FileChange, lines: Line[], format: BaseFormat, chat: Chat): DraftEdit {
  const search = searchOf(lines);
  const from = placesOf(search, change.before)[0] ?? 0;
  const piece = { change, format, name: change.path, lines, home: { from, to: from + search.length } };
  if (chat.bareFile) return { ...piece, name: null, fence: { open: "", close: "" }, language: "" };
  if (format === "patch") return { ...piece, fence: { open: "", close: "" }, language: "" };
  if (format === "udiff") return { ...piece, fence: BACKTICKS, language: "diff" };
  const fence = chat.format === "raw" ? markdownFence(change.after) : chat.fence;
  const ending = extname(change.path);
  return { ...piece, fence, language: fence.open.startsWith("`") ? (LANGUAGES[ending] ?? ending.slice(1)) : "" };
}

/** A listing shows the new text alone, and quotes nothing of the old. */
export function isListing({ format }: { format: BaseFormat }): boolean {
  return format === "whole" || format === "raw";
}

export function proseDraft(opening: string): ReplyDraft {
  return { changes: [], opening, pieces: [], closing: "", finish: "stop" };
}
