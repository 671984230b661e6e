import type { Chat } from "../../model/types.js";
import type { AiderReport, Role } from "../../schema/recording.js";
import type { EditFormat } from "../../schema/vocabulary.js";
import { hasBreak, isQuoted } from "./logs/chat-layout.js";
import { editFormatNamed, SAYS } from "./logs/wording.js";

export interface Messages extends Omit<AiderReport, "output"> {
  text: string;
  /** Its client library could not read the response. */
  unread: boolean;
}

/** What Aider says in a stretch of its chat history, which starts with its echo of `reply` where there is one. */
export function readMessages(history: string, reply: string): Messages {
  // The reply can quote any of Aider's messages. So can the failed blocks that Aider echoes in its report.
  const text = withoutMarks(history.slice(endOfEcho(history, reply)));
  const lines = text.split("\n");
  const own = linesBefore(lines, [SAYS.notConforming, SAYS.exception]);
  // Lint and test output follow "Applied edit", and may hold tracebacks of the model's code.
  const beforeChecks = linesBefore(own, [SAYS.applied]);
  return {
    text,
    reportedFailure: own.length < lines.length || holds(own, [SAYS.skipped, SAYS.unwritable, SAYS.tokenLimit]),
    reportedApplied: holds(own, [SAYS.applied]),
    // Aider names the file in the line before its question.
    mentioned: own.filter((_, at) => SAYS.agreedToAddFile.test(own[at + 1] ?? "")),
    crashed: holds(beforeChecks, [/^Traceback \(most recent call last\)/]),
    unread: holds(beforeChecks, [SAYS.clientError]),
  };
}

/** The role and edit format of a request, given Aider's announcements. `undefined` if they name no known format. */
export function roleOf(chat: Chat, announcements: string): { role: Role; format: EditFormat } | undefined {
  const announced = withoutMarks(announcements)
    .split("\n")
    .map((line) => SAYS.model.exec(line))
    .filter((match) => match !== null);
  const main = announced.find(([, role]) => role !== "Editor model")?.[3];
  const editor = announced.find(([, role]) => role === "Editor model")?.[3];
  const format = editFormatNamed(main === "architect" ? editor : main);
  if (!format) return undefined;
  if (main !== "architect") return { role: "coder", format };
  const systemPrompt = chat.messages[0]?.content.slice(0, 2000) ?? "";
  return { role: systemPrompt.includes("expert architect") ? "architect" : "editor", format };
}

function withoutMarks(history: string): string {
  return history.replace(/^> ?| {2}$/gm, "").trim();
}

function holds(lines: readonly string[], messages: readonly RegExp[]): boolean {
  return linesBefore(lines, messages).length < lines.length;
}

/** The lines before the first of these messages, or all of them. */
function linesBefore(lines: readonly string[], messages: readonly RegExp[]): readonly string[] {
  const at = lines.findIndex((line) => messages.some((message) => message.test(line)));
  return at === -1 ? lines : lines.slice(0, at);
}

function endOfEcho(history: string, reply: string): number {
  const echo = reply.trim();
  const at = echo === "" ? -1 : history.indexOf(`${echo}\n\n`);
  if (at !== -1) return at + echo.length;
  const lines = history.trimEnd().split("\n");
  if (isQuoted(lines[0]) && hasBreak(history.slice(0, -1))) return 0;
  // A continued reply is echoed in pieces, and one that Aider could not encode with gaps. It ends at the last blank
  // line before the count of tokens.
  const said = lines.map((line) => (isQuoted(line) ? withoutMarks(line) : ""));
  const echoed = lines.slice(0, linesBefore(said, [SAYS.tokens, SAYS.tokenLimit]).length);
  return `${echoed.join("\n")}\n`.lastIndexOf("\n\n") + 1;
}
