/** One reply in a log, with what Aider did about it. */
export interface LoggedReply {
  /** Where the reply starts in the log, counted from 1. */
  line: number;
  /** Local time: the chat's start in a chat history, the request's in an LLM log. */
  time: string | undefined;
  model: string;
  /** Aider's own word, such as `editor-diff` or `ask`. */
  format: string;
  text: string;
  /** What the model sent in a reasoning field of its own. Aider reads no edits from it. */
  reasoning?: string;
  /** The user's message that led to it. */
  message: string;
  /** Aider asked for it by itself, with no message from the user since the reply before. */
  isReflection: boolean;
  outcome: ReplyOutcome;
  failure?: EditFailure;
  /** `patchbench aider` repaired it before Aider applied it. */
  wasRepaired?: boolean;
  usage?: Usage;
  /** The files in the chat, as far as the log tells. */
  editable: string[];
  readOnly: string[];
  /** The files that Aider made for it. */
  created: string[];
  /** The files whose edits the user declined, or that git ignores. */
  declined: string[];
  /** From an LLM log: the files as the model saw them, and as it did in earlier requests, the oldest first. */
  shown?: { files: Record<string, string>; earlier: Record<string, string>[] };
  /** From a chat history. */
  inChat?: PlaceInChat;
}

export type ReplyOutcome = "applied" | "failed" | "file-mention" | "cut-off" | "none";

export interface PlaceInChat {
  /** Which of the user's turns in the chat, counted from 1. */
  turn: number;
  commits: Commits;
  /** An editor or a formatter has changed the history's spacing, and so perhaps the reply's. */
  isReformatted: boolean;
  /** Only Aider's answer to it follows, so the history was last written just after the reply. */
  endsHistory: boolean;
}

/** Aider's report that a reply "did not conform to the edit format". */
export interface EditFailure {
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

/** The commits of the same chat around a reply. */
export interface Commits {
  before?: NearCommit;
  after?: NearCommit;
  /** The commit that Aider made of this reply's edits. */
  own?: string;
  /** Those before `before`, the oldest first. */
  earlier: string[];
  /** Aider had written edits that no commit holds. */
  hasUncommittedEdits: boolean;
}

export interface NearCommit {
  id: string;
  /** The user had no turn between it and the reply, and so no chance to change the files. */
  isSameTurn: boolean;
}

/** A part of a log that could not be read, so that the counts may be too low. */
export interface Gap {
  line: number;
  reason: string;
}

/** For a model or a format that the log does not name. */
export const UNKNOWN = "unknown";
/** The modes in which Aider applies nothing. */
export const TALKS_ONLY = ["ask", "help", "context", "architect"];

/** Aider logs a model's separate reasoning before its reply, in a tag of its own. */
export function splitLoggedText(logged: string): Pick<LoggedReply, "text" | "reasoning"> {
  const opening = /^\s*<(thinking-content-[0-9a-f]+)>/.exec(logged);
  if (!opening) return { text: logged };
  const closing = `</${opening[1]}>`;
  const end = logged.lastIndexOf(closing);
  if (end === -1) return { text: "", reasoning: logged.slice(opening[0].length).trim() };
  return {
    text: logged.slice(end + closing.length).trimStart(),
    reasoning: logged.slice(opening[0].length, end).trim(),
  };
}

export function forwardSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}
