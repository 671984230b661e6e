import type { TextFiles } from "../../edit/types.js";
import { BASE_FORMATS } from "../../schema/vocabulary.js";
import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import { linesMissingFrom } from "../compare-text.js";
import { inItsChat } from "../losses.js";
import { type Basis, commitBasis, withOverlay } from "../repository/basis.js";
import { changedPaths } from "../repository/commit-files.js";
import { type FileSource, NO_FILES, textAt } from "../repository/file-source.js";
import { findCommitWithParent } from "../repository/git.js";
import { rewind } from "./landed-blocks.js";

/** The commit that Aider made of one reply's edits. */
export interface OwnCommit {
  before: Basis;
  /** The files that it changed. */
  after: TextFiles;
}

/** Python ends a line at each of these, so an LLM log has a newline in their place. */
const LINE_ENDS = new RegExp(`\r\n|[\r\v\f${String.fromCharCode(0x1c, 0x1d, 0x1e)}\x85\u2028\u2029]`, "g");

/** The files just before and just after Aider applied a reply, where the history names its commit and git has it. */
export async function ownCommitOf(reply: LoggedReply, root: string): Promise<OwnCommit | undefined> {
  const id = reply.inChat?.commits.own;
  const found = id === undefined ? undefined : findCommitWithParent(root, id);
  if (!found) return undefined;
  const committed = commitBasis(root, found.commit, false);
  const parent: Basis = found.parent
    ? commitBasis(root, found.parent, false)
    : { kind: "commit", source: NO_FILES, overlaid: {}, tentative: false };
  const after: Record<string, string> = {};
  for (const path of changedPaths(root, found.parent, found.commit)) {
    const text = textAt(committed.source, path);
    if (text !== undefined) after[path] = text;
  }
  if (Object.entries(after).every(([path, text]) => couldHaveWritten(reply, textAt(parent.source, path) ?? "", text))) {
    return { before: parent, after };
  }
  // With --no-dirty-commits the commit holds the user's own changes too. They must not pass for the reply's.
  const before = withOverlay(committed, await rewind([reply], committed.source));
  return { before: { ...before, tentative: true }, after };
}

/** The files that an LLM log shows for a reply, with the line ends that they have in `below`. */
export function shownFiles({ shown }: LoggedReply, below: FileSource): TextFiles {
  const files: Record<string, string> = {};
  for (const [path, logged] of Object.entries(shown?.files ?? {})) {
    const real = below.read(path);
    // A path that leads out of the repository is left to be refused.
    if (typeof real === "object" && real.outside) continue;
    files[path] = typeof real === "string" ? withLineEndsOf(real, logged) : logged;
  }
  return files;
}

function withLineEndsOf(real: string, logged: string): string {
  if (real.replace(LINE_ENDS, "\n") === logged) return real;
  const isAllCrlf = real.includes("\r\n") && !/(?<!\r)\n/.test(real);
  return isAllCrlf ? logged.replaceAll("\n", "\r\n") : logged;
}

/** Aider writes only lines that the reply holds, and removes only lines that it quotes, unless it sends whole files. */
function couldHaveWritten(reply: LoggedReply, before: string, after: string): boolean {
  if (reply.wasRepaired) return true;
  const sendsWholeFiles = BASE_FORMATS[inItsChat(reply).format] === "whole";
  const added = linesMissingFrom(before, after);
  const removed = sendsWholeFiles ? [] : linesMissingFrom(after, before);
  return linesMissingFrom(reply.text, [...added, ...removed].join("\n"), { inPart: true }).length === 0;
}
