import { LIMITS } from "../../../edit/limits.js";
import { markerOn, opensBlock } from "../../../edit/parse/markers.js";
import { CHAT_START, hasBreak, isAiderLine, isQuoted, isUserLine, unquote } from "./chat-layout.js";
import type { Lines } from "./lines.js";
import { SAYS } from "./wording.js";

/** A place in a chat history, with what is known of its layout there. */
export interface ChatCursor {
  lines: Lines;
  /** Whether the last entry of the user's or of Aider's ended in a line break; `undefined` before the first. */
  hasBreaks: boolean | undefined;
  /** Since version 0.50 a count of tokens stands between a reply and Aider's verdict on it. */
  countsAfterReply: boolean;
}

const FENCE = /^(?:`{3,}|~{3,})/;
const CLOSING_FENCE = /^(?:`{3,}|~{3,})$/;
/** Aider lists the files that it asks about before the question. */
const MOST_LINES_BEFORE_QUESTION = 200;
const LOOK_AHEAD = 2000;

/** Takes bare lines up to the next speaker. Without breaks, they may turn out to be the rest of a message of Aider's. */
export function takeReply(cursor: ChatCursor, followsBlank: boolean): { text: string; isReply: boolean } {
  const { lines, hasBreaks } = cursor;
  const kept: string[] = [];
  let size = 0;
  let blanks = 0;
  let inBlock = false;
  let inFence = false;
  let isReply = true;
  for (let line = lines.peek(); line !== undefined; line = lines.peek()) {
    if (size > 0 && (line[0] === ">" || line[0] === "#")) {
      if (startsSpeaker(cursor, line, blanks)) {
        const isQuotation = inBlock ? blockGoesOn(lines) : inFence && fenceClosesAfterQuote(lines);
        if (!isQuotation) break;
      }
      // A reply has a blank line after it, and the rest of a long message has none.
      const endsMessage = blanks === 0 ? isAiderLine(line) : isUserLine(line) && (!followsBlank || line[5] === "/");
      if (endsMessage && !hasBreaks && !inBlock && !inFence) {
        isReply = false;
        break;
      }
    }
    if (line[0] === "<" && opensBlock(line)) inBlock = true;
    else if (line[0] === ">" && closesBlock(line)) inBlock = false;
    else if (!inBlock && FENCE.test(line)) inFence = !inFence;
    blanks = line === "" ? blanks + 1 : 0;
    // One line past the limit is kept, so that the reply is refused and not read in part.
    if (size <= LIMITS.replyCharacters) kept.push(line);
    size += line.length + 1;
    lines.take();
  }
  return { text: `${kept.join("\n").trimEnd()}\n`, isReply };
}

/** Whether the quoted lines that come next are Aider's, and no quotation in a reply. */
export function startsMessages({ lines, hasBreaks, countsAfterReply }: ChatCursor): boolean {
  for (let ahead = 0; ahead < MOST_LINES_BEFORE_QUESTION; ahead++) {
    const line = lines.peek(ahead);
    if (!isQuoted(line)) return false;
    if (hasBreaks && !hasBreak(line) && lines.peek(ahead + 1) !== undefined) return isTwoLineUsage(lines, ahead);
    if (isAiderLine(line)) return !(countsAfterReply && isVerdict(line) && countFollows(lines));
  }
  return false;
}

function startsSpeaker(cursor: ChatCursor, line: string, blanksBefore: number): boolean {
  if (CHAT_START.test(line)) return true;
  if (isUserLine(line)) return blanksBefore > 1 && (hasBreak(line) || !cursor.hasBreaks);
  return blanksBefore > 0 && startsMessages(cursor);
}

function isVerdict(line: string): boolean {
  const text = unquote(line).trim();
  return SAYS.notConforming.test(text) || SAYS.applied.test(text) || SAYS.commit.test(text);
}

function countFollows(lines: Lines): boolean {
  const next = lines.find((line) => line.startsWith("> Tokens: ") || CHAT_START.test(line), 0, LOOK_AHEAD);
  return next !== -1 && isQuoted(lines.peek(next));
}

function isTwoLineUsage(lines: Lines, ahead: number): boolean {
  return isAiderLine(lines.peek(ahead) ?? "") && /^Cost: \$.* {2}$/.test(lines.peek(ahead + 1) ?? "");
}

/** Whether the open block is closed further on. After one that was cut off, the next marker opens another. */
function blockGoesOn(lines: Lines): boolean {
  const marker = lines.find((line) => opensBlock(line) || closesBlock(line), 0, LOOK_AHEAD);
  return marker !== -1 && closesBlock(lines.peek(marker) ?? "");
}

/** Whether a fence closes right after these quoted lines, as around a sample of Aider's output. */
function fenceClosesAfterQuote(lines: Lines): boolean {
  const after = lines.find((line) => !isQuoted(line), 0, MOST_LINES_BEFORE_QUESTION);
  if (after <= 0 || !CLOSING_FENCE.test(lines.peek(after) ?? "")) return false;
  // A fence also follows Aider's own messages, where it opens an echo of the reply or a benchmark's test output.
  const isReport = lines.find((line) => SAYS.notConforming.test(unquote(line).trim()), 0, after) !== -1;
  const opensText = Boolean(lines.peek(after + 1)?.trim());
  return !isReport && !opensText;
}

function closesBlock(line: string): boolean {
  const marker = markerOn(line);
  return marker?.role === "close" && marker.wellFormed;
}
