import { CHAT_START, isQuoted, unquote } from "./chat-lines.js";
import type { Failure } from "./exchange.js";
import {
  FAILED_HUNK,
  HUNK_LINES,
  malformedReply,
  OTHERS_APPLIED,
  PARSE_ERROR,
  readFailure,
  UNMATCHED,
  UNMATCHED_END,
} from "./failure.js";
import type { Lines } from "./lines.js";

/** Where the log ends before it says what failed. */
const UNREAD: Failure = { blocks: [], count: 0, othersApplied: false };

/**
 * Takes the report that follows "did not conform". It echoes the model's text, and since September 2024 only its
 * first line is quoted, so its end is found by its own wording.
 */
export function takeEcho(lines: Lines, reply: string): Failure {
  if (/^> (?:For more info see: )?https?:\S+\s*$/.test(lines.peek() ?? "")) lines.take();
  const first = lines.peek();
  if (!isQuoted(first)) return UNREAD;
  const opening = unquote(first);
  const isListed = UNMATCHED.test(opening) || FAILED_HUNK.test(opening);
  const allQuoted = isListed && isQuoted(lines.peek(1));
  const isEcho = !isListed && reply.includes(opening.trim());
  const echo = lines.takeMany(isListed ? listLength(lines, allQuoted) : isEcho ? parseErrorLength(lines, reply) : 1);
  const text = echo.map((line, at) => (at === 0 || allQuoted || (isEcho && isQuoted(line)) ? unquote(line) : line));
  const isCutOff = lines.peek() === undefined && !isEcho && !first.endsWith("  ");
  return (
    readFailure(text) ?? (isCutOff ? UNREAD : malformedReply(isEcho ? "The log ends before the reason." : opening))
  );
}

function listLength(lines: Lines, allQuoted: boolean): number {
  const textAt = (ahead: number): string | undefined => {
    const line = lines.peek(ahead);
    if (line === undefined || CHAT_START.test(line)) return undefined;
    if (ahead > 0 && !allQuoted) return line;
    return isQuoted(line) ? unquote(line) : undefined;
  };
  const nextText = (from: number): number => {
    let ahead = from;
    while (textAt(ahead)?.trim() === "") ahead += 1;
    return ahead;
  };
  const hunks = FAILED_HUNK.test(textAt(0) ?? "");
  // With no list under it, the heading is not Aider's, and nothing would end it.
  if (!hunks && !"## SearchReplaceNoExactMatch".startsWith(textAt(nextText(1))?.slice(0, 28) ?? "")) return 1;
  for (let ahead = 1; ; ahead++) {
    const text = textAt(ahead);
    if (text === undefined) return ahead;
    const quotes = hunks ? HUNK_LINES.exec(text)?.[2] : undefined;
    if (quotes !== undefined) ahead += Number(quotes) + 2;
    else if (hunks || !text.startsWith(UNMATCHED_END)) continue;
    const next = nextText(ahead + 1);
    if (OTHERS_APPLIED.test(textAt(next) ?? "")) return next + (hunks ? 1 : 3);
    if (!hunks || !FAILED_HUNK.test(textAt(next) ?? "")) return ahead + 1;
  }
}

/** The echo is no longer than the reply. */
function parseErrorLength(lines: Lines, reply: string): number {
  const most = reply.split("\n").length + 5;
  for (let ahead = 0; ahead < most; ahead++) {
    const line = lines.peek(ahead);
    if (line === undefined || CHAT_START.test(line)) return ahead;
    if (PARSE_ERROR.test(isQuoted(line) ? line.slice(2) : line)) return ahead + 1;
  }
  return 1;
}
