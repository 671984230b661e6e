// Tells the speakers of a chat history apart. Aider writes it so:
//
//   #### what the user typed··        a line break (two spaces, shown as ··) ends each line
//
//   The model's reply, bare.          a blank line on each side
//
//   > Tokens: 2k sent, 90 received··  Aider's messages, with no blank lines between them
//   > Applied edit to a.py··
//
// A reply may hold lines like anyone's, so the breaks and the blank lines decide. An editor may have stripped the
// breaks, and a Markdown formatter keeps some and drops others. So they are relied on only while the last entry of the
// user's or of Aider's ended in one. Otherwise Aider's wording decides.

import { takeFailure } from "./chat-failure.js";
import { CHAT_START, hasBreak, isAiderLine, isQuoted, isUserLine, unquote } from "./chat-layout.js";
import { type ChatCursor, startsMessages, takeReply } from "./chat-reply.js";
import type { Lines } from "./lines.js";
import type { EditFailure } from "./logged-reply.js";
import { SAYS } from "./wording.js";

/** `line` is where the entry starts, counted from 1. */
export type ChatEntry = { line: number } & Content;

type Content =
  | { kind: "start"; time: string }
  | { kind: "user"; text: string }
  | { kind: "aider"; text: string }
  | { kind: "failure"; failure: EditFailure | undefined }
  | { kind: "reply"; text: string; isReformatted: boolean }
  /** Text that is no speaker's, such as a title or the output of a test. */
  | { kind: "other"; text: string };

const LONGEST_USER_MESSAGE = 50_000;
const LONGEST_MESSAGE_LINES = 5000;
const OUTPUT_FENCE = "```";

export function* chatEntries(lines: Lines): Generator<ChatEntry> {
  const cursor: ChatCursor = { lines, hasBreaks: undefined, countsAfterReply: false };
  let lastReply = "";
  for (let next = lines.peek(); next !== undefined; next = lines.peek()) {
    if (next.trim() === "") {
      lines.take();
      continue;
    }
    const line = lines.number + 1;
    const content = takeEntry(cursor, next, lastReply);
    if (content.kind === "reply") lastReply = content.text;
    else if (content.kind !== "start" && content.kind !== "other") cursor.hasBreaks = hasBreak(lines.last);
    yield { line, ...content };
  }
}

function takeEntry(cursor: ChatCursor, next: string, lastReply: string): Content {
  const { lines, hasBreaks } = cursor;
  const followsBlank = lines.last.trim() === "";
  const time = CHAT_START.exec(next)?.[1];
  if (time) {
    lines.take();
    cursor.hasBreaks = undefined;
    cursor.countsAfterReply = false;
    return { kind: "start", time };
  }
  if (isUserLine(next) && (hasBreak(next) || !hasBreaks || lines.peek(1) === undefined)) {
    return { kind: "user", text: takeUserMessage(lines) };
  }
  if (isQuoted(next) && (!followsBlank || !hasBreaks || startsMessages(cursor))) {
    const text = takeMessage(cursor);
    if (SAYS.notConforming.test(text)) return { kind: "failure", failure: takeFailure(lines, lastReply) };
    return { kind: "aider", text };
  }
  if (next === OUTPUT_FENCE && !followsBlank) return skipTestOutput(lines);
  const { text, isReply } = takeReply(cursor, followsBlank);
  // Before the first speaker there may be a title, or the end of a reply that was cut in two.
  if (!isReply || hasBreaks === undefined) return { kind: "other", text };
  return { kind: "reply", text, isReformatted: !hasBreaks };
}

function takeUserMessage(lines: Lines): string {
  let text = "";
  while (isUserLine(lines.peek())) {
    const typed = lines.take()?.slice("#### ".length) ?? "";
    if (text.length < LONGEST_USER_MESSAGE) text += `${typed.replace(/ {2}$/, "")}\n`;
  }
  return text.trim();
}

/** Returns the first line of a message, with the cost where that was put on a second. */
function takeMessage(cursor: ChatCursor): string {
  const { lines } = cursor;
  const first = lines.take() ?? "";
  const line = lines.peek()?.startsWith("Cost: $") ? `${first} ${lines.take()}` : first;
  cursor.countsAfterReply ||= /^> (?:Aider v0\.[5-9]\d|Tokens: .* message,)/.test(line);
  const mayGoOn = cursor.hasBreaks !== false && !hasBreak(line) && !isAiderLine(line);
  if (mayGoOn) lines.takeMany(restOfMessage(lines));
  return unquote(line).trim();
}

/**
 * How many more lines a message has. Only its first line is quoted, and only its last has the break. Where the next
 * speaker comes first, the break was stripped and the message had one line.
 */
function restOfMessage(lines: Lines): number {
  const startsEntry = (line: string): boolean =>
    CHAT_START.test(line) || (hasBreak(line) && (isQuoted(line) || isUserLine(line)) && line.trim() !== ">");
  let firstEnd = 0;
  let holdsMessage = false;
  for (let ahead = 0; ahead < LONGEST_MESSAGE_LINES; ahead++) {
    const line = lines.peek(ahead);
    if (line === undefined) return firstEnd || (holdsMessage ? 0 : ahead);
    if (startsEntry(line)) return firstEnd;
    holdsMessage ||= isAiderLine(line);
    if (line.trim() === "" || !hasBreak(line)) continue;
    // Output may have trailing spaces of its own. A line with Aider's next message right under it is surely the last.
    const following = lines.peek(ahead + 1);
    if (isQuoted(following)) return ahead + 1;
    if (!following && !holdsMessage) firstEnd ||= ahead + 1;
  }
  return firstEnd;
}

/** Aider's benchmark appends the tests' output in a fence, with no blank line before it or after it. */
function skipTestOutput(lines: Lines): Content {
  lines.take();
  for (let line = lines.peek(); line !== undefined; line = lines.peek()) {
    if (CHAT_START.test(line) || isAiderLine(line)) break;
    lines.take();
    if (line === OUTPUT_FENCE && isUserLine(lines.peek())) break;
  }
  return { kind: "other", text: "" };
}
