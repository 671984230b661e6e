import { type Exchange, TALKS_ONLY } from "../aider/logs/exchange.js";
import { TooLargeError } from "../edit/limits.js";
import type { Edit } from "../edit/reply/edit.js";
import { splitReasoning } from "../edit/reply/reasoning.js";
import { scanReply } from "../edit/reply/scan.js";
import type { EditFormat } from "../record/vocabulary.js";
import type { Question } from "./explain.js";

/** Why a reply's edits, or some of them, were not written. */
export const LOSSES = {
  unmatched: "a block did not match",
  malformed: "Aider could not parse it",
  "file-mention": "Aider added a file that it names, and dropped its edits",
  "cut-off": "it reached the token limit",
  "no-verdict": "Aider reported neither an edit nor a failure",
} as const;
export type Loss = keyof typeof LOSSES;

/** How many edits a logged reply holds, and why they were lost, if they were. */
export function editsOf(exchange: Exchange): { blocks: number; loss?: Loss } {
  const { failure, outcome, format, shown } = exchange;
  const edits = scan(exchange);
  const asked = { whole: "listing", udiff: "hunk" }[String(editFormatOf(exchange))] ?? "search-replace";
  const isListed = ({ name }: Edit): boolean => name !== undefined || outcome === "applied";
  const found = edits.filter((edit) => edit.kind === asked && (asked !== "listing" || isListed(edit))).length;
  const blocks = Math.max(found, failure?.count ?? 0);
  if (failure) return { blocks, loss: failure.malformed === undefined ? "unmatched" : "malformed" };
  const holdsEdit = blocks > 0 || edits.some(({ kind, name }) => kind !== "listing" && name);
  if (!holdsEdit || TALKS_ONLY.includes(format)) return { blocks };
  if (outcome === "file-mention" || outcome === "cut-off") return { blocks, loss: outcome };
  // An LLM log reports no success.
  return outcome === "none" && !shown ? { blocks, loss: "no-verdict" } : { blocks };
}

export function questionOf(exchange: Exchange): Question {
  const { reply, editable, readOnly, outcome } = exchange;
  return { reply, editable, readOnly, cutOff: outcome === "cut-off", format: editFormatOf(exchange) };
}

/** Aider's variants of a format are written like the format itself. */
function editFormatOf({ format }: Exchange): EditFormat {
  return (["diff-fenced", "udiff", "whole"] as const).find((name) => format.includes(name)) ?? "diff";
}

function scan(exchange: Exchange): Edit[] {
  const { draft, answer } = splitReasoning(exchange.reply);
  const editsIn = (text: string) => scanReply(text, editFormatOf(exchange), (path) => exchange.editable.includes(path));
  try {
    const edits = editsIn(answer);
    // When it streams, Aider acts on blocks in the reasoning too.
    return edits.length === 0 && exchange.outcome !== "none" ? editsIn(draft) : edits;
  } catch (error) {
    if (error instanceof TooLargeError) return [];
    throw error;
  }
}
