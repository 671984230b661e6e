/** One reply in a log, with what Aider did about it. */
export interface Exchange {
  /** Where the reply starts in the log, counted from 1. */
  line: number;
  /** Local time: the chat's start in a chat history, the request's in an LLM log. */
  time: string | undefined;
  model: string;
  /** Aider's own word, such as `editor-diff` or `ask`. */
  format: string;
  reply: string;
  /** Aider asked for it by itself, with no message from the user since the reply before. */
  isReflection: boolean;
  outcome: Outcome;
  failure?: Failure;
  usage?: Usage;
  /** The files in the chat, as far as the log tells. */
  editable: string[];
  readOnly: string[];
  /** From an LLM log: the files as the model saw them, and as it did in earlier requests, the oldest first. */
  shown?: { files: Record<string, string>; earlier: Record<string, string>[] };
  /** From a chat history. */
  commits?: Commits;
  /** An editor has taken the trailing spaces out of the history, and so out of the reply. */
  isStripped?: boolean;
}

export type Outcome = "applied" | "failed" | "file-mention" | "cut-off" | "none";

/** Aider's report that a reply "did not conform to the edit format". */
export interface Failure {
  /** Those that did not match. */
  blocks: FailedBlock[];
  /** How many it says did not match, which is more than `blocks` in a log that is cut off. */
  count: number;
  othersApplied: boolean;
  /** Its reason, where it could not parse the reply and so applied none of it. */
  malformed?: string;
}

export interface FailedBlock {
  path: string;
  search: string;
  /** Aider does not echo it for a hunk. */
  replace?: string;
  /** Its "Did you mean" lines from the file. */
  excerpt?: string;
  /** What else it says of the file. */
  hint?: "replace-is-there" | "several-matches";
}

/** Aider rounds counts above 1,000, and prints a cost only for a model whose price it knows. */
export interface Usage {
  sent: number;
  received: number;
  cost?: number;
}

/** The commits of the same chat on either side of a reply. */
export interface Commits {
  before?: NearCommit;
  after?: NearCommit;
  /** Those before `before`, the oldest first. */
  earlier: string[];
}

export interface NearCommit {
  id: string;
  /** The user had no turn between it and the reply, and so no chance to change the files. */
  isSameTurn: boolean;
}

/** A line that Aider takes as the start of a SEARCH/REPLACE block. */
export const OPENS = /^\s*<{5,9} SEARCH>?\s*$/;

export const UNKNOWN = "unknown";
/** The modes in which Aider applies nothing. */
export const TALKS_ONLY = ["ask", "help", "context", "architect"];

/** Aider wraps a model's separate reasoning in a tag of its own for the log, and reads no edits from it. */
export function withoutReasoning(reply: string): string {
  const tag = /^\s*<(thinking-content-[0-9a-f]+)>/.exec(reply)?.[1];
  if (!tag) return reply;
  const end = reply.lastIndexOf(`</${tag}>`);
  return end === -1 ? "" : reply.slice(end + tag.length + 3).trimStart();
}

export function forwardSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}
