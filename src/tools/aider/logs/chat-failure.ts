import { CHAT_START, hasBreak, isQuoted, unquote } from "./chat-layout.js";
import { malformedReply, REPORT, readFailure } from "./failure.js";
import type { Lines } from "./lines.js";
import type { EditFailure } from "./logged-reply.js";

const HELP_LINK = /^> (?:For more info see: )?<?https?:\S+\s*$/;
const FIRST_HEADING = "## SearchReplaceNoExactMatch";

/**
 * Takes the report that follows "did not conform". It echoes the model's text, and since September 2024 only its
 * first line is quoted, so its end is found by its own wording. `undefined` where the log does not say what failed.
 */
export function takeFailure(lines: Lines, reply: string): EditFailure | undefined {
  if (HELP_LINK.test(lines.peek() ?? "")) lines.take();
  while (lines.peek()?.trim() === ">") lines.take();
  const first = lines.peek();
  if (!isQuoted(first)) return undefined;
  const opening = unquote(first);
  if (REPORT.unmatched.test(opening) || REPORT.failedHunk.test(opening)) return takeList(lines);
  if (reply.includes(opening.trim())) return takeParseError(lines, reply);
  lines.take();
  const isCutOff = lines.peek() === undefined && !hasBreak(first);
  return isCutOff ? undefined : malformedReply(opening);
}

/** The list of blocks or hunks that did not match. */
function takeList(lines: Lines): EditFailure | undefined {
  const isAllQuoted = isQuoted(lines.peek(1));
  const textAt = (ahead: number): string | undefined => {
    const line = lines.peek(ahead);
    if (line === undefined || CHAT_START.test(line)) return undefined;
    if (ahead > 0 && !isAllQuoted) return line;
    return isQuoted(line) ? unquote(line) : undefined;
  };
  const isHunks = REPORT.failedHunk.test(textAt(0) ?? "");
  const length = isHunks ? hunkListLength(textAt) : blockListLength(textAt);
  return readFailure(lines.takeMany(length).map((line, at) => (at === 0 || isAllQuoted ? unquote(line) : line)));
}

/** The report's line that is so many ahead; `undefined` past its end. */
type TextAt = (ahead: number) => string | undefined;

function blockListLength(textAt: TextAt): number {
  // With no list under it, the heading is not Aider's, and nothing would end it. A log may end inside the heading.
  const heading = textAt(nextText(textAt, 1)) ?? "";
  if (!FIRST_HEADING.startsWith(heading.slice(0, FIRST_HEADING.length))) return 1;
  let ahead = 1;
  while (textAt(ahead)?.startsWith(REPORT.advice) === false) ahead += 1;
  if (textAt(ahead) === undefined) return ahead;
  const next = nextText(textAt, ahead + 1);
  if (!REPORT.othersApplied.test(textAt(next) ?? "")) return ahead + 1;
  // Two more lines ask the model not to send those again.
  return nextText(textAt, next + 1) + 2;
}

function hunkListLength(textAt: TextAt): number {
  for (let ahead = 1; ; ahead++) {
    const text = textAt(ahead);
    if (text === undefined) return ahead;
    const quotedLines = REPORT.hunkLines.exec(text)?.[2];
    if (quotedLines === undefined) continue;
    // They stand in a fence.
    ahead += Number(quotedLines) + 2;
    const next = nextText(textAt, ahead + 1);
    if (REPORT.othersApplied.test(textAt(next) ?? "")) return next + 1;
    if (!REPORT.failedHunk.test(textAt(next) ?? "")) return ahead + 1;
  }
}

function nextText(textAt: TextAt, from: number): number {
  let ahead = from;
  while (textAt(ahead)?.trim() === "") ahead += 1;
  return ahead;
}

/** An echo of the reply up to the place where parsing stopped, and then the reason. */
function takeParseError(lines: Lines, reply: string): EditFailure {
  const bare = (line: string): string => (isQuoted(line) ? unquote(line) : line);
  // The echo is no longer than the reply, but for the blank lines that a formatter adds.
  const longest = 2 * reply.split("\n").length + 5;
  const end = lines.find((line) => CHAT_START.test(line) || REPORT.parseError.test(bare(line)), 0, longest);
  const reason = end === -1 ? undefined : REPORT.parseError.exec(bare(lines.peek(end) ?? ""))?.[1];
  if (reason !== undefined) lines.takeMany(end + 1);
  else if (end !== -1) lines.takeMany(end);
  else lines.takeMany(lines.peek(longest) === undefined ? longest : 1);
  return malformedReply(reason ?? "The log ends before the reason.");
}
