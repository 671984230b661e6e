import type { Blobs } from "../schema/blobs.js";
import type { Finish } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";
import type { Scenario } from "../schema/scenario.js";
import type { Tree } from "../schema/tree.js";
import type { BaseFormat } from "../schema/vocabulary.js";
import { type FileChange, isBlank } from "../scripted/change.js";
import { type Chat, chatAt } from "../scripted/chat.js";
import { proseDraft, type ReplyDraft } from "../scripted/draft.js";
import type { Injection } from "../scripted/faults.js";
import { seeded } from "../scripted/random.js";
import { writeDraft } from "../scripted/write.js";
import { FOLLOW_UPS, type FollowUp } from "./follow-ups.js";
import { withChanges } from "./meaning.js";

/** What the model will say in one trial. */
export interface Script {
  /** Counted from 1. With the seed, it decides all the rest. */
  number: number;
  seed: number;
  scenario: Scenario;
  prompt: string;
  format: BaseFormat;
  /** The planted bug that the first edit carries; with none, it is the reference. */
  bug: string | undefined;
  /** The solution's files, and those of the one that the model may change its mind to. */
  solution: Tree;
  rival: Tree;
  injections: Injection[];
  /** A file that the model asks for before it edits anything. */
  asksFor: string | undefined;
  first: ReplyDraft;
  /** What the first edit keeps back, for the follow-up `rest`. */
  heldBack: FileChange[];
  followUp: FollowUp;
}

/** One reply, with what is known of it from how it was built. */
export interface Sent {
  text: string;
  finish: Finish;
  /** The repository as the model means it to be by now. A reply with no code has none. */
  meant: Tree | undefined;
  /** One of its edits does nothing but add or remove blank lines. */
  editsBlankLines?: boolean;
}

export function replyTo(request: RequestContext, script: Script, blobs: Blobs): Sent {
  const { scenario, first, asksFor } = script;
  const retry = request.round - (asksFor ? 1 : 0);
  if (retry < 0) return sent(proseDraft(`Please add ${asksFor} to the chat, so that I can see it.`), undefined);
  const meant = withChanges(scenario.files, first.changes, blobs);
  if (retry === 0) return sent(first, meant);
  const start = chatOf(script, scenario.files, request.editable, blobs);
  const followed = FOLLOW_UPS[script.followUp]({
    script,
    retry,
    goal: first.changes.length > 0 && script.heldBack.length === 0 ? meant : { ...scenario.files, ...script.solution },
    meant,
    chat: chatOf(script, request.files, request.editable, blobs),
    start,
    random: seeded(script.seed, script.number, "retry", retry),
  });
  if (!followed) return sent(proseDraft("I cannot see what else to do."), undefined);
  // A solution also has the files of the scenario's other prompts, which this reply does not write.
  return sent(followed.draft, withChanges(scenario.files, start.changesTo(followed.meant), blobs));
}

export function chatOf(
  { scenario, prompt, format }: Pick<Script, "scenario" | "prompt" | "format">,
  files: Tree,
  editable: string[],
  blobs: Blobs,
): Chat {
  const arm = { name: format, tool: "raw" as const, documents: {} };
  return chatAt({ prompt, arm }, scenario, blobs, {
    try: 1,
    step: 1,
    round: 0,
    role: "coder",
    format,
    files,
    editable,
  });
}

function sent(draft: ReplyDraft, meant: Tree | undefined): Sent {
  const changedLines = draft.pieces.map(({ lines }) => lines.filter(({ mark }) => mark !== " "));
  return {
    text: writeDraft(draft),
    finish: draft.finish,
    meant: draft.pieces.length > 0 ? meant : undefined,
    editsBlankLines: changedLines.some((lines) => lines.length > 0 && lines.every(({ text }) => isBlank(text))),
  };
}
