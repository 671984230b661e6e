import { forwardSlashes, UNKNOWN } from "./logged-reply.js";

export interface LlmMessage {
  role: string;
  lines: string[];
}

/** What a request in an LLM log shows of the chat. */
export interface LlmRequest {
  format: string;
  editable: Record<string, string>;
  readOnly: Record<string, string>;
  /** The last message from the user, or from Aider in the user's name. */
  prompt: string[];
  /** The model is asked to go on with a reply that reached the token limit. */
  isContinuation: boolean;
}

const EDITABLE =
  /^I have \*added these files to the chat\*|^These are the \*read-write\* files|^Here is the current content/;
const READ_ONLY = /^Here are some READ ONLY files/;
const OPENING_FENCE = /^(?:`{3,4}|<(?:source|code|pre|codeblock|sourcecode)>)$/;

export function readRequest(messages: readonly LlmMessage[]): LlmRequest {
  const fromUser = messages.filter(({ role }) => role === "USER");
  const filesUnder = (heading: RegExp): Record<string, string> =>
    filesIn(fromUser.findLast(({ lines }) => heading.test(lines[0] ?? ""))?.lines ?? []);
  return {
    format: formatOf(messages),
    editable: filesUnder(EDITABLE),
    readOnly: filesUnder(READ_ONLY),
    prompt: fromUser.at(-1)?.lines ?? [],
    isContinuation: messages.at(-1)?.role === "ASSISTANT",
  };
}

/** The log names no format, so it is told from what the system prompt asks for. */
function formatOf(messages: readonly LlmMessage[]): string {
  const system = messages[0]?.lines.join("\n") ?? "";
  if (/expert architect/.test(system)) return "architect";
  if (/expert code analyst/.test(system)) return /determine ALL/.test(system) ? "context" : "ask";
  if (/expert on the AI coding tool/.test(system)) return "help";
  if (/V4A diff format/.test(system)) return "patch";
  if (/unified diff|diff -U0/.test(system)) return "udiff";
  if (/SEARCH\/REPLACE/.test(system)) return /1\. The opening fence/.test(system) ? "diff-fenced" : "diff";
  return /file listing|copy of (?:the entire|each) file/.test(system) ? "whole" : UNKNOWN;
}

/** Each file is a blank line, its name, and its text in a fence that starts no line of any of them. */
function filesIn(lines: readonly string[]): Record<string, string> {
  const open = lines.find((line) => OPENING_FENCE.test(line)) ?? "";
  const close = open.replace("<", "</");
  const startsFile = (at: number): boolean => lines[at] === "" && Boolean(lines[at + 1]) && lines[at + 2] === open;
  const files: [string, string][] = [];
  for (let at = 0; open !== "" && at < lines.length; at++) {
    if (!startsFile(at)) continue;
    // A file with no final newline has the fence on its last line.
    const isLast = (end: number): boolean =>
      lines[end] === close ||
      (lines[end]?.endsWith(close) === true && (end === lines.length - 1 || startsFile(end + 1)));
    let end = at + 3;
    while (end < lines.length && !isLast(end)) end += 1;
    if (end === lines.length) break;
    const textWithFence = lines.slice(at + 3, end + 1).join("\n");
    files.push([forwardSlashes(lines[at + 1] ?? ""), textWithFence.slice(0, -close.length)]);
    at = end;
  }
  return Object.fromEntries(files);
}
