import { LRUCache } from "lru-cache";
import type { TextFiles } from "../../edit/types.js";
import type { LoggedReply, NearCommit } from "../../tools/aider/logs/logged-reply.js";
import { commitFiles } from "../repository/commit-files.js";
import { type FileSource, textFiles } from "../repository/file-source.js";
import { findCommit } from "../repository/git.js";
import { withoutWhitespace } from "../text-key.js";

/** The files as they were, or may have been, when a reply was written. */
export interface Past {
  commit: string;
  source: FileSource;
  earlier: TextFiles[];
  /** The user had no chance to change the files between the commit and the reply, or did not take it. */
  isCertain: boolean;
}

interface Opened {
  readonly commit: string | undefined;
  source: FileSource;
}

/** Failures come in runs that name the same few commits, and each question to git starts a process. */
const recent = new LRUCache<string, Opened>({ max: 8 });

/** The commits that a reply may have been written against, the likeliest first. None contradicts what Aider said. */
export function* pastCommits(exchange: LoggedReply, root: string): Generator<Past> {
  const { before, after, earlier = [] } = exchange.inChat?.commits ?? {};
  const find = (near: NearCommit | undefined, suffix = "") => {
    const { commit, source } = near ? open(root, near.id + suffix) : { commit: undefined, source: undefined };
    return near && commit && source ? [{ commit, source, isSameTurn: near.isSameTurn }] : [];
  };
  // Aider commits a user's own changes before it edits, so the parent of its next commit is the better witness.
  const found = [...find(after, "^"), ...find(before)];
  const agree = found.length === 2 && found[0]?.commit === found[1]?.commit;
  const ordered = found.toSorted((a, b) => Number(b.isSameTurn) - Number(a.isSameTurn));
  for (const { commit, source, isSameTurn } of agree ? ordered.slice(0, 1) : ordered) {
    if (!fitsReport(exchange, source)) continue;
    const older = [...earlier, ...(before ? [before.id] : [])].map((id) => textFiles(open(root, `${id}^`).source));
    yield { commit, source, earlier: older, isCertain: isSameTurn || agree };
  }
}

/** Whether files could be those that Aider's report was about. It quotes them after writing the other blocks. */
export function fitsReport({ failure }: LoggedReply, source: FileSource): boolean {
  if (!failure) return true;
  return failure.blocks.every(({ path, search, excerpt, hint }) => {
    const text = source.read(path);
    if (typeof text !== "string") return excerpt === undefined && hint === undefined;
    if (failure.othersApplied || hint === "several-matches") return true;
    const wouldMatch = search.trim() !== "" && `\n${text.replaceAll("\r\n", "\n")}`.includes(`\n${search}`);
    return !wouldMatch && withoutWhitespace(text).includes(withoutWhitespace(excerpt ?? ""));
  });
}

function open(root: string, revision: string): Opened {
  const key = `${revision} ${root}`;
  let found: [string | undefined] | undefined;
  const opened = recent.get(key) ?? {
    get commit() {
      found ??= [findCommit(root, revision)];
      return found[0];
    },
    source: commitFiles(root, revision),
  };
  recent.set(key, opened);
  return opened;
}
