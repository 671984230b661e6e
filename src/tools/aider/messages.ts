import type { Chat } from "../../model/types.js";
import type { AiderReport, Role } from "../../schema/recording.js";
import type { EditFormat } from "../../schema/vocabulary.js";

export interface Messages extends Omit<AiderReport, "output"> {
  text: string;
  /** Its client library could not read the response. */
  unread: boolean;
}

/** What Aider says in a stretch of its chat history, which starts with its echo of `reply` where there is one. */
export function readMessages(history: string, reply: string): Messages {
  // The reply can quote any of Aider's messages. So can the failed blocks that Aider echoes.
  const echo = echoEnd(history, reply);
  const text = history
    .slice(echo)
    .replace(/^> ?| {2}$/gm, "")
    .trim();
  const failure = /^(The LLM did not conform to the edit format|Exception while updating files)/m.exec(text);
  const own = text.slice(0, failure?.index);
  return {
    text,
    reportedFailure:
      failure !== null || /^Skipping edits to |^Unable to (create|write)|has hit a token limit!$/m.test(own),
    reportedApplied: /^Applied edit to /m.test(own),
    mentioned: [...own.matchAll(/^(.+)\nAdd file to the chat\?.* y$/gm)].map(([, path = ""]) => path),
    // Lint and test output follow "Applied edit", and may hold tracebacks of the model's code.
    crashed: /^Traceback \(most recent call last\)/m.test(own.split(/^Applied edit to /m)[0] ?? ""),
    unread: /^litellm\.\w+Error/m.test(own.split(/^Applied edit to /m)[0] ?? ""),
  };
}

/** The role and edit format of a request, given Aider's announcements at its start. */
export function roleOf(chat: Chat, announcements: string): { role: Role; format: EditFormat } {
  const announced = (line: RegExp): string => line.exec(announcements)?.[1] ?? "whole";
  const main = announced(/^> (?:Main model|Model): .* with (\S+) edit format/m);
  if (main !== "architect") return { role: "coder", format: editFormat(main) };
  const format = editFormat(announced(/^> Editor model: .* with (\S+) edit format/m));
  return {
    role: /expert architect/.test(chat.messages[0]?.content.slice(0, 2000) ?? "") ? "architect" : "editor",
    format,
  };
}

/** Aider's variants of a format are written like the format itself. */
function editFormat(name: string): EditFormat {
  return (["diff-fenced", "udiff", "whole"] as const).find((format) => name.includes(format)) ?? "diff";
}

function echoEnd(history: string, reply: string): number {
  const echo = reply.trim();
  const at = echo === "" ? -1 : history.indexOf(`${echo}\n\n`);
  if (at !== -1) return at + echo.length;
  // A continued reply is echoed in pieces, and one that Aider could not encode with gaps. Each line of Aider's own is
  // quoted and ends in two spaces.
  return /^(> .*? {2}\n)*$/s.test(history) ? 0 : lastBareLine(history);
}

function lastBareLine(history: string): number {
  const usage = history.search(/^> Tokens: \S+ sent|^> Model .* has hit a token limit!/m);
  const stretch = usage === -1 ? history : history.slice(0, usage);
  return stretch.lastIndexOf("\n\n") + 1;
}
