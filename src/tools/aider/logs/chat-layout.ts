import { isKnownMessage } from "./wording.js";

export const CHAT_START = /^# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\s*$/;

export function isQuoted(line: string | undefined): line is string {
  return line !== undefined && (line === ">" || line.startsWith("> "));
}

export function isUserLine(line: string | undefined): line is string {
  return line !== undefined && (line === "####" || line.startsWith("#### "));
}

/** Whether a line is quoted as Aider's are, and holds one of its known messages. */
export function isAiderLine(line: string): boolean {
  return line.startsWith("> ") && isKnownMessage(unquote(line).trim());
}

/** Aider ends its own lines, and the user's, with a Markdown line break: two spaces. */
export function hasBreak(line: string): boolean {
  return line.endsWith("  ");
}

export function unquote(line: string): string {
  return line.slice(2, hasBreak(line) ? -2 : undefined);
}
