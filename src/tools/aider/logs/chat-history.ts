import { opensBlock } from "../../../edit/parse/markers.js";
import { CommitTrail } from "./chat-commits.js";
import { type ChatEntry, chatEntries } from "./chat-entries.js";
import { hasBreak, isQuoted, unquote } from "./chat-layout.js";
import { ChatSession, fileIn, type Speakers } from "./chat-session.js";
import type { Lines } from "./lines.js";
import { forwardSlashes, type Gap, type LoggedReply, splitLoggedText, type Usage } from "./logged-reply.js";
import { readUsage } from "./usage.js";
import { SAYS } from "./wording.js";

type Entry<Kind> = ChatEntry & { kind: Kind };

/** The replies in an `.aider.chat.history.md`, in order. What cannot be accounted for goes to `onGap`. */
export function* readChatHistory(lines: Lines, speakers: Speakers, onGap: (gap: Gap) => void): Generator<LoggedReply> {
  let chat = new Chat(undefined, speakers, onGap);
  for (const entry of chatEntries(lines)) {
    if (entry.kind === "start") {
      yield* chat.trail.takeAll();
      chat = new Chat(entry.time, speakers, onGap);
      continue;
    }
    chat.note(entry);
    yield* chat.trail.takeFinished();
  }
  chat.noteEndOfHistory();
  yield* chat.trail.takeAll();
}

/** One chat, from Aider's start to its exit. */
class Chat {
  readonly trail = new CommitTrail();
  readonly #session: ChatSession;
  /** The reply that Aider's lines are about. There is none once the user has spoken. */
  #current: LoggedReply | undefined;
  /** Old versions print the count of tokens ahead of the reply. */
  #nextUsage: Usage | undefined;
  #turn = 0;
  #userMessage = "";
  #lastMessage = "";

  constructor(
    private readonly time: string | undefined,
    speakers: Speakers,
    private readonly onGap: (gap: Gap) => void,
  ) {
    this.#session = new ChatSession(speakers);
  }

  note(entry: ChatEntry): void {
    if (entry.kind === "user") this.#noteUser(entry.text);
    else if (entry.kind === "reply") this.#noteReply(entry);
    else if (entry.kind === "aider") this.#noteMessage(entry);
    else if (entry.kind === "failure") this.#noteFailure(entry);
    else if (entry.kind === "other" && entry.text.split("\n").some(opensBlock)) {
      this.onGap({ line: entry.line, reason: "a SEARCH/REPLACE block stands outside any reply" });
    }
  }

  noteEndOfHistory(): void {
    if (this.#current?.inChat) this.#current.inChat.endsHistory = !SAYS.interrupted.test(this.#lastMessage);
  }

  #noteUser(text: string): void {
    // Aider logs what it hands from the architect to the editor as if the user had typed it.
    if (this.#current?.format === "architect" && firstLineOf(this.#current.text) === firstLineOf(text)) return;
    this.#session.noteUser(firstLineOf(text));
    this.trail.newTurn();
    this.#turn += 1;
    this.#userMessage = text;
    this.#current = undefined;
    this.#nextUsage = undefined;
  }

  #noteReply({ text, line, isReformatted }: Entry<"reply">): void {
    if (holdsOtherReply(text, isReformatted)) {
      this.onGap({ line, reason: "a reply holds Aider's count of tokens, so it may be several replies" });
    }
    const commits = this.trail.soFar();
    this.#current = {
      line,
      time: this.time,
      ...this.#session.speakerAfter(this.#current),
      ...splitLoggedText(text),
      message: this.#userMessage,
      isReflection: this.#current !== undefined,
      outcome: "none",
      usage: this.#nextUsage,
      editable: [...this.#session.editable],
      readOnly: [...this.#session.readOnly],
      created: [],
      declined: [],
      inChat: { turn: this.#turn, commits, isReformatted, endsHistory: false },
    };
    this.#nextUsage = undefined;
    this.trail.hold(this.#current, commits);
  }

  #noteFailure({ failure, line }: Entry<"failure">): void {
    if (failure?.othersApplied) this.trail.noteEdit();
    if (!this.#current || this.#current.failure) {
      this.onGap({ line, reason: "Aider reports a failed edit, and its reply was not found" });
      return;
    }
    if (!failure || failure.blocks.length < failure.count) {
      this.onGap({ line, reason: "Aider's report of a failed edit cannot be read to its end" });
    }
    this.#current.outcome = "failed";
    this.#current.failure = failure ?? { blocks: [], count: 0, othersApplied: false };
  }

  #noteMessage({ text, line }: Entry<"aider">): void {
    const current = this.#current;
    this.#session.noteAider(text);

    const spent = readUsage(text);
    if (spent?.comesFirst) this.#nextUsage = spent.usage;
    else if (spent && current && !current.usage) current.usage = spent.usage;
    else if (spent && spent.usage.received > 0 && !SAYS.emptyReply.test(this.#lastMessage)) {
      this.onGap({ line, reason: "Aider counts the tokens of a reply that was not found" });
    }

    const committed = SAYS.commit.exec(text)?.[1];
    const undoneTo = SAYS.undone.exec(text)?.[1];
    if (committed) this.trail.noteCommit(committed, current);
    if (undoneTo) this.trail.moveTo(undoneTo);

    if (SAYS.applied.test(text)) {
      this.trail.noteEdit();
      if (!current || current.failure)
        this.onGap({ line, reason: "Aider applied an edit, and its reply was not found" });
    }
    if (current) noteVerdict(current, text, this.#lastMessage);
    this.#lastMessage = text;
  }
}

/** Notes what a message of Aider's says of the reply before it. */
function noteVerdict(reply: LoggedReply, text: string, previousMessage: string): void {
  if (SAYS.createFile.test(text)) reply.created.push(fileIn(text, SAYS.createFile) ?? forwardSlashes(previousMessage));
  if (SAYS.repaired.test(text)) reply.wasRepaired = true;
  const skipped = fileIn(text, SAYS.skipped);
  if (skipped) {
    reply.declined.push(skipped);
    reply.created = reply.created.filter((path) => path !== skipped);
  }
  if (reply.outcome === "failed" || reply.outcome === "applied") return;
  if (SAYS.applied.test(text) || SAYS.dryRun.test(text)) reply.outcome = "applied";
  else if (SAYS.agreedToAddFile.test(text)) reply.outcome = "file-mention";
  else if (SAYS.tokenLimit.test(text)) reply.outcome = "cut-off";
}

/** A model may quote a count of tokens, but hardly with the line break that Aider gives it. */
function holdsOtherReply(reply: string, isReformatted: boolean): boolean {
  const isCount = (line: string): boolean => isQuoted(line) && readUsage(unquote(line)) !== undefined;
  if (!/^> (?:Tokens: |\d+ prompt tokens)/m.test(reply)) return false;
  const lines = reply.split("\n");
  return lines.some((line, at) => isCount(line) && (isReformatted || hasBreak(line) || isQuoted(lines[at + 1])));
}

function firstLineOf(text: string): string {
  return text.trimStart().split("\n", 1)[0]?.trim() ?? "";
}
