import { CommitTrail } from "./chat-commits.js";
import { chatEntries, type Entry } from "./chat-entries.js";
import { Session } from "./chat-session.js";
import { type Exchange, type Usage, withoutReasoning } from "./exchange.js";
import type { Lines } from "./lines.js";
import { readUsage } from "./usage.js";

interface Chat {
  session: Session;
  trail: CommitTrail;
  /** The reply that Aider's lines are about. There is none once the user has spoken. */
  current?: Exchange;
  /** Printed ahead of the next reply. */
  usage?: Usage;
}

const AGREED_TO_ADD =
  /^Add (?:these files|file|(?!URL|command output|the output|[\d.]+k? tokens)\S+) to the chat\?.* (?:y|yes|a|all)$/i;
const TOKEN_LIMIT = /^Model .* has hit a token limit!|^The chat session is larger than the context window/;

/** The replies in an `.aider.chat.history.md`, in order. */
export function* readChatHistory(lines: Lines): Generator<Exchange> {
  let chat: Chat = { session: new Session(), trail: new CommitTrail() };
  for (const entry of chatEntries(lines)) {
    if (entry.kind === "start") {
      yield* chat.trail.finished(true);
      chat = { session: new Session(entry.time), trail: new CommitTrail() };
    } else if (entry.kind === "reply") {
      hearReply(chat, entry);
      yield* chat.trail.finished();
    } else if (entry.kind === "failure") {
      if (chat.current) Object.assign(chat.current, { outcome: "failed", failure: entry.failure });
      if (entry.failure.othersApplied) chat.trail.edited();
    } else if (entry.kind === "user") {
      // Aider logs what it hands from the architect to the editor as if the user had typed it.
      if (chat.current?.format === "architect" && isStartOf(chat.current.reply, entry.text)) continue;
      chat.session.hearUser(entry.text);
      chat.trail.newTurn();
      chat.current = chat.usage = undefined;
    } else hearAider(chat, entry.text);
  }
  yield* chat.trail.finished(true);
}

function isStartOf(reply: string, line: string): boolean {
  return reply.trimStart().split("\n", 1)[0]?.trim() === line.trim();
}

function hearReply(chat: Chat, { text, line, isStripped }: Entry & { kind: "reply" }): void {
  const { session, trail, current, usage } = chat;
  chat.current = {
    line,
    isStripped,
    usage,
    time: session.time,
    ...session.speakerAfter(current),
    reply: withoutReasoning(text),
    isReflection: current !== undefined,
    outcome: "none",
    editable: [...session.editable],
    readOnly: [...session.readOnly],
    commits: trail.now(),
  };
  chat.usage = undefined;
  trail.hold(chat.current);
}

function hearAider(chat: Chat, text: string): void {
  const { session, trail, current } = chat;
  session.hearAider(text);
  const spent = readUsage(text);
  if (spent?.comesFirst) chat.usage = spent.usage;
  else if (spent && current) current.usage ??= spent.usage;

  const [, kind, id] = /^(Commit|Now at:) +([0-9a-f]{7,40})(?: |$)/.exec(text) ?? [];
  if (id && kind === "Commit") trail.committed(id, current?.outcome === "none");
  else if (id) trail.moveTo(id);

  if (text.startsWith("Applied edit to ")) trail.edited();
  if (!current || current.outcome === "failed" || current.outcome === "applied") return;
  if (/^(?:Applied edit to |Did not apply edit to .* \(--dry-run\))/.test(text)) current.outcome = "applied";
  else if (AGREED_TO_ADD.test(text)) current.outcome = "file-mention";
  else if (TOKEN_LIMIT.test(text)) current.outcome = "cut-off";
}
