import { splitReasoning } from "../edit/answer.js";
import { TooLargeError } from "../edit/limits.js";
import type { Edit } from "../edit/parse/edit.js";
import { findEdits } from "../edit/parse/edits.js";
import { opensBlock } from "../edit/parse/markers.js";
import type { ReplyContext } from "../edit/types.js";
import { BASE_FORMATS, type EditFormat } from "../schema/vocabulary.js";
import { type LoggedReply, TALKS_ONLY, UNKNOWN } from "../tools/aider/logs/logged-reply.js";
import { editFormatNamed } from "../tools/aider/logs/wording.js";

/** Why a reply's edits, or some of them, were not written as they were meant. */
export const LOSSES = {
  unmatched: "a block did not match",
  malformed: "Aider could not parse it",
  "file-mention": "Aider added a file that it names, and dropped its edits",
  "cut-off": "it reached the token limit",
  "no-verdict": "Aider neither applied it nor reported a failure",
  misapplied: "Aider reported no failure, and wrote something else than it meant",
  ambiguous: "a block fits several places, and Aider took the first without a word",
} as const;
export type Loss = keyof typeof LOSSES;

/** A reply, with what is known of its chat but for the files. */
export type ReplyInChat = Omit<ReplyContext, "files">;

/** Why a reply's edits were lost, as far as the log itself tells. Only the files show a reply that was misapplied. */
export function reportedLoss(reply: LoggedReply): Loss | undefined {
  const { failure, outcome, format, shown, declined } = reply;
  if (failure) return failure.malformed === undefined ? "unmatched" : "malformed";
  if (outcome === "applied" || TALKS_ONLY.includes(format)) return undefined;
  // An LLM log reports no success, so its silence means nothing. An edit that the user declined is not lost.
  if (outcome === "none" && (shown || declined.length > 0)) return undefined;
  const holdsEdit =
    countBlocks(reply) > 0 ||
    editsIn(reply).some(({ kind, name }) => (kind === "search-replace" || kind === "hunk") && name);
  if (!holdsEdit) return undefined;
  return outcome === "cut-off" || outcome === "file-mention" ? outcome : "no-verdict";
}

/** A reply with no verdict and no count of tokens was interrupted, or is still being written. */
export function isUnfinished({ outcome, usage, inChat }: LoggedReply): boolean {
  return outcome === "none" && usage === undefined && inChat !== undefined;
}

/** Counts the blocks that Aider could have reported as failed. It does not see one whose opening marker is wrong. */
export function countBlocks(reply: LoggedReply): number {
  return Math.max(blocksInText(reply), reply.failure?.count ?? 0);
}

export function inItsChat(reply: LoggedReply): ReplyInChat {
  const { text, message, editable, readOnly, declined, outcome } = reply;
  return {
    reply: text,
    task: message,
    editable: editable.filter((path) => !declined.includes(path)),
    readOnly: [...readOnly, ...declined],
    cutOff: outcome === "cut-off",
    format: editFormatOf(reply),
  };
}

function editFormatOf({ format, outcome, text }: LoggedReply): EditFormat {
  // Aider announces no editor for a single `/architect` message. What it applied shows the format.
  if (format === UNKNOWN && outcome === "applied" && !text.includes("<<<<< SEARCH")) {
    return /^@@ /m.test(text) ? "udiff" : "whole";
  }
  return editFormatNamed(format) ?? "diff";
}

function blocksInText(reply: LoggedReply): number {
  const syntax = BASE_FORMATS[editFormatOf(reply)];
  if (syntax === "whole") {
    // A listing with no name is only an example, unless Aider acted on the reply.
    const counts = ({ kind, name }: Edit): boolean => kind === "listing" && (Boolean(name) || reply.outcome !== "none");
    return editsIn(reply).filter(counts).length;
  }
  if (syntax !== "diff" && syntax !== "diff-fenced") return editsIn(reply).filter(({ kind }) => kind === "hunk").length;
  const openings = (text: string): number => text.split("\n").filter(opensBlock).length;
  const { draft, answer } = splitReasoning(reply.text);
  // When it streams, Aider acts on blocks in the reasoning too.
  return openings(answer) || (reply.outcome === "none" ? 0 : openings(draft));
}

function editsIn(reply: LoggedReply): Edit[] {
  const { answer } = splitReasoning(reply.text);
  try {
    return findEdits(answer, (path) => reply.editable.includes(path));
  } catch (error) {
    if (error instanceof TooLargeError) return [];
    throw error;
  }
}
