import type { TextFiles } from "../../edit/types.js";
import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import { withoutWhitespace } from "../compare-text.js";
import { type Basis, commitBasis } from "../repository/basis.js";
import { commitFiles } from "../repository/commit-files.js";
import { type FileSource, textAt, textFiles } from "../repository/file-source.js";
import { findCommit, findCommitWithParent } from "../repository/git.js";

/**
 * The commits named in a history that a reply may have been written against, the likeliest first. None contradicts what
 * Aider said of the reply. One is certain where the user had no turn in which to change the files, or did not use it.
 */
export function pastCommits(reply: LoggedReply, root: string): Basis[] {
  const { before, after } = reply.inChat?.commits ?? {};
  // Aider commits a user's own changes before it edits, so the parent of its next commit is the better evidence.
  const parentOfNext = after && findCommitWithParent(root, after.id)?.parent;
  const previous = before && findCommit(root, before.id);
  const found: Basis[] = [];
  if (parentOfNext) found.push(commitBasis(root, parentOfNext, !after.isSameTurn && parentOfNext !== previous));
  if (previous && previous !== parentOfNext) found.push(commitBasis(root, previous, !before.isSameTurn));
  return found
    .filter(({ source }) => fitsReport(reply, source))
    .sort((a, b) => Number(a.tentative) - Number(b.tentative));
}

/** The files before Aider's last few commits ahead of a reply, the oldest first. A stale block quotes one of them. */
export function earlierFiles(reply: LoggedReply, root: string): TextFiles[] {
  const { before, earlier = [] } = reply.inChat?.commits ?? {};
  const ids = before ? [...earlier, before.id] : earlier;
  return ids.map((id) => textFiles(commitFiles(root, `${id}^`)));
}

/** Whether files could be those that Aider's report was about. It quotes them after writing the other blocks. */
export function fitsReport({ failure }: LoggedReply, source: FileSource): boolean {
  if (!failure) return true;
  return failure.blocks.every(({ path, search, excerpt, hint }) => {
    const text = textAt(source, path);
    if (text === undefined) return excerpt === undefined && hint === undefined;
    if (failure.othersApplied || hint === "several-matches") return true;
    const wouldMatch = search.trim() !== "" && `\n${text.replaceAll("\r\n", "\n")}`.includes(`\n${search}`);
    return !wouldMatch && withoutWhitespace(text).includes(withoutWhitespace(excerpt ?? ""));
  });
}
