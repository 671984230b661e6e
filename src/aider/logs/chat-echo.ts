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

/**
 * Takes the report that follows "did not conform". It echoes the model's text, and since September 2024 only its
 * first line is quoted, so its end is found by its own wording.
 */
export function takeEcho(lines: Lines, replyLines: number): Failure {
  if (/^> (?:For more info see: )?https?:\S+\s*$/.test(lines.peek() ?? "")) lines.take();
  const first = lines.peek();
  // The log ends here: Aider reported a failure, and what kind is not known.
  if (!isQuoted(first)) return { blocks: [], count: 0, othersApplied: false };
  const opening = unquote(first);
  const isListed = UNMATCHED.test(opening) || FAILED_HUNK.test(opening);
  const allQuoted = isListed && isQuoted(lines.peek(1));
  const length = isListed ? listLength(lines, allQuoted) : parseErrorLength(lines, replyLines);
  const echo = lines.takeMany(length);
  const text = echo.map((line, at) => (at === 0 || allQuoted || (!isListed && isQuoted(line)) ? unquote(line) : line));
  const isCutOff = length === 1 && opening.startsWith("# ") && lines.peek() === undefined;
  return readFailure(text) ?? (isCutOff ? { blocks: [], count: 0, othersApplied: false } : malformedReply(opening));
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

/** The echo is no longer than the reply. A report of another kind has one line. */
function parseErrorLength(lines: Lines, replyLines: number): number {
  const isEnd = (line: string): boolean => PARSE_ERROR.test(isQuoted(line) ? line.slice(2) : line);
  const end = lines.find((line) => isEnd(line) || CHAT_START.test(line), 0, replyLines + 5);
  if (end === -1)
    return lines.peek(replyLines) === undefined && /^> (?!No filename)/.test(lines.peek() ?? "") ? rest(lines) : 1;
  return isEnd(lines.peek(end) ?? "") ? end + 1 : end;
}

/** A log that is cut off inside the echo. */
function rest(lines: Lines): number {
  let length = 1;
  while (lines.peek(length) !== undefined) length += 1;
  return length;
}
