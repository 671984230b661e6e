export const CHAT_START = /^# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\s*$/;
/** The second wording is that of version 0.35.0. */
export const NOT_CONFORMING = /^(?:The LLM did not conform to the edit format\.|Malformed response #\d+, \w+\.+)$/;

/** What Aider says of itself, and nobody else does. */
const OWN_WORDS = [
  /Aider v\d/,
  /Tokens: [\d.,]+[kM]? sent/,
  /\d+ prompt tokens, \d+ completion tokens/,
  /The LLM did not conform to the edit format\.|Malformed response #\d/,
  /(?:Applied edit|Did not apply edit|Skipping edits) to \S/,
  /Commit [0-9a-f]{7,40} |Committing .* before applying edits\./,
  /Exception while updating files|Update exception #\d/,
  /Model .* has hit a token limit!|The chat session is larger than the context window/,
  /Only \d+ reflections allowed|\^C (?:again to exit|KeyboardInterrupt)|litellm\.\w+/,
  /(?:Add .* to the chat|Create new file.*|Allow (?:edits to|creation of) .*|Attempt to fix \w+ errors)\? /,
  /(?:Edit the files|Run shell commands?)\? /,
];
const OWN_LINE = new RegExp(`^> (?:${OWN_WORDS.map(({ source }) => source).join("|")})`);

export function isOwnLine(line: string): boolean {
  return OWN_LINE.test(line);
}

export function isQuoted(line: string | undefined): line is string {
  return line !== undefined && (line === ">" || line.startsWith("> "));
}

export function isUserLine(line: string | undefined): line is string {
  return line !== undefined && (line === "####" || line.startsWith("#### "));
}

/** Aider ends its own lines, and the user's, with a Markdown line break. */
export function hasBreak(line: string): boolean {
  return line.endsWith("  ");
}

export function unquote(line: string): string {
  return line.slice(2, hasBreak(line) ? -2 : undefined);
}
