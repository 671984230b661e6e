import { LIMITS } from "../../../edit/limits.js";
import { takeEcho } from "./chat-echo.js";
import { CHAT_START, hasBreak, isOwnLine, isQuoted, isUserLine, NOT_CONFORMING, unquote } from "./chat-lines.js";
import { type Failure, OPENS } from "./exchange.js";
import type { Lines } from "./lines.js";

export type Entry =
  | { kind: "start"; time: string }
  | { kind: "user" | "aider"; text: string }
  | { kind: "failure"; failure: Failure }
  | { kind: "reply"; text: string; line: number; isStripped: boolean };

interface Cursor {
  lines: Lines;
  /** Whether this chat's lines still end in their two spaces; `undefined` until one is seen. */
  hasBreaks: boolean | undefined;
  /** Since version 0.50 a count of tokens stands between a reply and its verdict. */
  countsFirst: boolean;
}

const CLOSES = /^>{5,9} REPLACE\s*$/;
const VERDICT = /^> (?:The LLM did not conform|Applied edit to |Commit [0-9a-f])/;
const FENCE = /^(?:`{3,}|~{3,})/;
/** Aider lists the files that it asks about before the question. */
const LONGEST_LEAD = 200;

/**
 * Tells the speakers of a chat history apart. Replies are bare and may hold lines like anyone's, so this goes by the
 * layout: a reply has a blank line on each side, and Aider's own lines have none between them.
 */
export function* chatEntries(lines: Lines): Generator<Entry> {
  const cursor: Cursor = { lines, hasBreaks: undefined, countsFirst: false };
  let afterBlank = true;
  let reply = "";
  for (let line = lines.peek(); line !== undefined; line = lines.peek()) {
    const time = CHAT_START.exec(line)?.[1];
    const wasAfterBlank = afterBlank;
    afterBlank = line.trim() === "";
    if (afterBlank || time) {
      lines.take();
      if (time) Object.assign(cursor, { hasBreaks: undefined, countsFirst: false });
      if (time) yield { kind: "start", time };
    } else if (isUserLine(line) && (hasBreak(line) || !cursor.hasBreaks || lines.peek(1) === undefined)) {
      cursor.hasBreaks = hasBreak(line);
      let text = "";
      while (isUserLine(lines.peek())) {
        const typed = lines.take()?.slice(5).trim() ?? "";
        text ||= typed;
      }
      yield { kind: "user", text };
    } else if (isQuoted(line) && (!wasAfterBlank || cursor.hasBreaks === undefined || startsMessages(cursor))) {
      const text = takeMessage(cursor);
      if (NOT_CONFORMING.test(text)) yield { kind: "failure", failure: takeEcho(lines, reply) };
      else yield { kind: "aider", text };
    } else {
      const start = lines.number + 1;
      const text = takeReply(cursor, wasAfterBlank);
      if (text === undefined) continue;
      reply = text;
      // Before the first speaker there may be a title, or the end of a reply that was cut in two.
      if (cursor.hasBreaks !== undefined) yield { kind: "reply", text, line: start, isStripped: !cursor.hasBreaks };
    }
  }
}

/** The first line of a message, with the cost where that was put on a second. */
function takeMessage(cursor: Cursor): string {
  const { lines } = cursor;
  const first = lines.take() ?? "";
  const line = lines.peek()?.startsWith("Cost: $") ? `${first} ${lines.take()}` : first;
  // The first message is the command line, which has several lines if `--message` has.
  cursor.hasBreaks ||= hasBreak(line) || (cursor.hasBreaks === undefined && bannerHasBreak(lines));
  cursor.countsFirst ||= /^> (?:Aider v0\.[5-9]\d|Tokens: .* message,)/.test(line);
  if (cursor.hasBreaks && !hasBreak(line)) skipRestOfMessage(lines);
  return unquote(line).trim();
}

function bannerHasBreak(lines: Lines): boolean {
  const banner = lines.find(isOwnLine, 0, 2000);
  return banner !== -1 && hasBreak(lines.peek(banner) ?? "");
}

/** Only the first line of a message is quoted, and only its last has the break. */
function skipRestOfMessage(lines: Lines): void {
  for (let next = lines.peek(); next !== undefined && !CHAT_START.test(next); next = lines.peek()) {
    if (hasBreak(next) && isOwnLine(next)) return;
    lines.take();
    if (next.trim() !== "" && hasBreak(next) && (isQuoted(lines.peek()) || lines.peek() === "")) return;
  }
}

/** `undefined` where the bare lines turn out to be the rest of a message of Aider's. */
function takeReply(cursor: Cursor, afterBlank: boolean): string | undefined {
  const { lines, hasBreaks } = cursor;
  const kept: string[] = [];
  let size = 0;
  let blanks = 0;
  let inBlock = false;
  let inFence = false;
  for (let line = lines.peek(); line !== undefined; line = lines.peek()) {
    if (size > 0 && (line[0] === ">" || line[0] === "#")) {
      const ends =
        CHAT_START.test(line) || (blanks > 0 && startsMessages(cursor)) || (blanks > 1 && startsUser(cursor));
      if (ends && !(inBlock && closesBlock(lines)) && !(inFence && !inBlock && closesFence(lines))) break;
      const interrupts = blanks === 0 ? isOwnLine(line) : isUserLine(line) && (!afterBlank || line[5] === "/");
      if (!hasBreaks && !inBlock && !inFence && interrupts) return undefined;
    }
    if (line[0] === "<" && OPENS.test(line)) inBlock = true;
    else if (line[0] === ">" && CLOSES.test(line)) inBlock = false;
    else if (!inBlock && FENCE.test(line)) inFence = !inFence;
    blanks = line === "" ? blanks + 1 : 0;
    // One line past the limit is kept, so that the reply is refused and not read in part.
    if (size <= LIMITS.replyCharacters) kept.push(line);
    size += line.length + 1;
    lines.take();
  }
  return `${kept.join("\n").trimEnd()}\n`;
}

function startsMessages({ lines, hasBreaks, countsFirst }: Cursor): boolean {
  for (let ahead = 0; ahead < LONGEST_LEAD; ahead++) {
    const line = lines.peek(ahead);
    if (!isQuoted(line)) return false;
    if (hasBreaks && !hasBreak(line) && lines.peek(ahead + 1) !== undefined) return isTwoLineUsage(lines, ahead);
    if (isOwnLine(line)) return !(countsFirst && VERDICT.test(line) && countFollows(lines));
  }
  return false;
}

function countFollows(lines: Lines): boolean {
  const next = lines.find((line) => line.startsWith("> Tokens: ") || CHAT_START.test(line), 0, 2000);
  return next !== -1 && isQuoted(lines.peek(next));
}

function isTwoLineUsage(lines: Lines, ahead: number): boolean {
  return isOwnLine(lines.peek(ahead) ?? "") && /^Cost: \$.* {2}$/.test(lines.peek(ahead + 1) ?? "");
}

function startsUser({ lines, hasBreaks }: Cursor): boolean {
  const line = lines.peek();
  return isUserLine(line) && (hasBreak(line) || !hasBreaks);
}

/** Whether the open block goes on past this line. After one that was cut off, the next marker opens another. */
function closesBlock(lines: Lines): boolean {
  const marker = lines.find((line) => OPENS.test(line) || CLOSES.test(line), 0, 2000);
  return marker !== -1 && CLOSES.test(lines.peek(marker) ?? "");
}

/** Whether a fence closes right after these quoted lines, as around a sample of Aider's output. */
function closesFence(lines: Lines): boolean {
  const after = lines.find((line) => !isQuoted(line), 0, LONGEST_LEAD);
  const isReport = lines.find((line) => NOT_CONFORMING.test(unquote(line).trim()), 0, after) !== -1;
  return after > 0 && !isReport && /^(?:`{3,}|~{3,})$/.test(lines.peek(after) ?? "");
}
