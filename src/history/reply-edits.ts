import { TooLargeError } from "../edit/limits.js";
import type { Edit } from "../edit/reply/edit.js";
import { splitReasoning } from "../edit/reply/reasoning.js";
import { scanReply } from "../edit/reply/scan.js";
import type { EditFormat } from "../schema/vocabulary.js";
import { type Exchange, OPENS, TALKS_ONLY, UNKNOWN } from "../tools/aider/logs/exchange.js";
import type { Question } from "./explain.js";

/** Why a reply's edits, or some of them, were not written. */
export const LOSSES = {
  unmatched: "a block did not match",
  malformed: "Aider could not parse it",
  "file-mention": "Aider added a file that it names, and dropped its edits",
  "cut-off": "it reached the token limit",
  "no-verdict": "Aider neither applied it nor reported a failure",
} as const;
export type Loss = keyof typeof LOSSES;

/** How many blocks a logged reply holds, and why its edits were lost, if they were. */
export function editsOf(exchange: Exchange): { blocks: number; loss?: Loss } {
  const { failure, outcome, format, shown } = exchange;
  const blocks = Math.max(countBlocks(exchange), failure?.count ?? 0);
  if (failure) return { blocks, loss: failure.malformed === undefined ? "unmatched" : "malformed" };
  // An LLM log reports no success, so its silence means nothing.
  if (outcome === "applied" || TALKS_ONLY.includes(format) || (outcome === "none" && shown)) return { blocks };
  const holdsEdit = blocks > 0 || scan(exchange).some(({ kind, name }) => kind !== "listing" && name);
  return holdsEdit
    ? { blocks, loss: outcome === "cut-off" || outcome === "file-mention" ? outcome : "no-verdict" }
    : { blocks };
}

export function questionOf(exchange: Exchange): Question {
  const { reply, editable, readOnly, outcome } = exchange;
  return { reply, editable, readOnly, cutOff: outcome === "cut-off", format: editFormatOf(exchange) };
}

/** Aider's variants of a format are written like the format itself. */
function editFormatOf({ format, outcome, reply }: Exchange): EditFormat {
  // Aider announces no editor for a single `/architect` message. What it applied shows the format.
  if (format === UNKNOWN && outcome === "applied" && !reply.includes("<<<<< SEARCH")) {
    return /^@@ /m.test(reply) ? "udiff" : "whole";
  }
  return (["diff-fenced", "udiff", "whole"] as const).find((name) => format.includes(name)) ?? "diff";
}

/** Only those that Aider could have reported as failed: it does not see a block whose opening marker is wrong. */
function countBlocks(exchange: Exchange): number {
  const format = editFormatOf(exchange);
  if (format === "udiff") return scan(exchange).filter(({ kind }) => kind === "hunk").length;
  if (format === "whole") {
    return scan(exchange).filter(({ kind, name }) => kind === "listing" && (name || exchange.outcome !== "none"))
      .length;
  }
  const openings = (text: string): number => text.split("\n").filter((line) => OPENS.test(line)).length;
  const { draft, answer } = splitReasoning(exchange.reply);
  // When it streams, Aider acts on blocks in the reasoning too.
  return openings(answer) || (exchange.outcome === "none" ? 0 : openings(draft));
}

function scan(exchange: Exchange): Edit[] {
  const { answer } = splitReasoning(exchange.reply);
  try {
    return scanReply(answer, editFormatOf(exchange), (path) => exchange.editable.includes(path));
  } catch (error) {
    if (error instanceof TooLargeError) return [];
    throw error;
  }
}
