import type { Tree } from "../schema/tree.js";
import type { FileChange } from "../scripted/change.js";
import type { Chat } from "../scripted/chat.js";
import { draftOf, piecesOf, type ReplyDraft } from "../scripted/draft.js";
import { inject, injectionsOf, LAYERS } from "../scripted/faults.js";
import { hunksOf, searchOf } from "../scripted/hunks.js";
import type { Random } from "../scripted/random.js";
import type { Script } from "./script.js";

/** Where a trial stands when Aider asks again. */
export interface Retry {
  script: Script;
  /** Counted from 1. */
  retry: number;
  /** The repository that the model is working towards, and the one that its first edit meant. */
  goal: Tree;
  meant: Tree;
  /** The chat as it is now, and as it was at the start. */
  chat: Chat;
  start: Chat;
  random: Random;
}

type Followed = { draft: ReplyDraft; meant: Tree } | undefined;

export type FollowUp = "none" | "mend" | "repeat" | "new-fault" | "other-solution" | "stale" | "rest";

/** The context with which a change is cut into the part that is sent first and the part that is held back. */
export const SPLIT_CONTEXT = 2;

/** What the model does when Aider asks again. With nothing, it answers in prose. */
export const FOLLOW_UPS: Record<FollowUp, (retry: Retry) => Followed> = {
  none: () => undefined,
  mend: (retry) => towards(retry.goal, retry),
  repeat: ({ script, meant }) => ({ draft: script.first, meant }),
  "other-solution": (retry) => towards({ ...retry.script.scenario.files, ...retry.script.rival }, retry),

  "new-fault"(retry) {
    const { chat, random } = retry;
    const clean = towards(retry.goal, retry);
    const faults = [...LAYERS.extent, ...LAYERS.characters, ...LAYERS.spacing, ...LAYERS.envelope];
    for (const injection of clean ? random.shuffled(faults.flatMap(injectionsOf)) : []) {
      const draft = clean && inject(clean.draft, [injection], { chat, rival: [], random });
      if (draft) return { draft, meant: retry.goal };
    }
    return clean;
  },

  /** Quotes the starting files, whatever has landed since. */
  stale({ script, retry, goal, start, random }) {
    const rival = { ...script.scenario.files, ...script.rival };
    // A stale edit replaces an earlier one only if it covers the same lines.
    const meant = placesIn(start.changesTo(rival)) === placesIn(start.changesTo(goal)) ? rival : goal;
    return retry === 1 ? { draft: withSplitContext(start.changesTo(meant), start, random), meant } : undefined;
  },

  /** Takes the first edit for done, and sends what was held back. */
  rest: ({ script, retry, goal, chat, random }) =>
    retry === 1 ? { draft: withSplitContext(script.heldBack, chat, random), meant: goal } : undefined,
};

function towards(meant: Tree, { chat, random }: Retry): Followed {
  const changes = chat.changesTo(meant);
  return changes.length > 0 ? { draft: draftOf(changes, chat, random), meant } : undefined;
}

function withSplitContext(changes: FileChange[], chat: Chat, random: Random): ReplyDraft {
  return { ...draftOf(changes, chat, random), pieces: piecesOf(changes, chat.format, chat, SPLIT_CONTEXT) };
}

function placesIn(changes: FileChange[]): string {
  return JSON.stringify(changes.map((change) => [change.path, hunksOf(change, SPLIT_CONTEXT).map(searchOf)]));
}
