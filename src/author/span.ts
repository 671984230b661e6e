import { UserError } from "../base/errors.js";
import { shownPath } from "../scenario/user-text.js";
import { git, gitAnswer } from "./git.js";

/** A change in the user's history: its two ends as commit ids, and its messages, oldest first. */
export interface Span {
  before: string;
  after: string;
  messages: string[];
}

/** Reads `REV`, `A..B` or `A...B`. A range starts where its ends last agreed, as a pull request does. */
export async function readSpan(repo: string, revision: string): Promise<Span> {
  const [from = "", to] = revision.split(/\.{2,3}/);
  const after = await commitOf(repo, (to ?? from) || "HEAD");
  const before =
    to === undefined
      ? await gitAnswer(repo, ["rev-parse", "--verify", "--quiet", `${after}^`])
      : await gitAnswer(repo, ["merge-base", await commitOf(repo, from || "HEAD"), after]);
  if (!before) {
    throw new UserError(`${revision} has no earlier commit to start from. If the clone is shallow, fetch more of it.`);
  }
  if (before === after) throw new UserError(`The range ${revision} holds no commit. Write it as OLDER..NEWER.`);
  const log = ["log", "--no-show-signature", "--encoding=UTF-8", "--reverse", "-z", "--format=%B"];
  const messages = (await git(repo, [...log, `${before}..${after}`, "--"])).split("\0");
  return { before, after, messages: messages.filter((message) => message.trim() !== "") };
}

export async function commitOf(repo: string, revision: string): Promise<string> {
  const name = `${revision}^{commit}`;
  const commit = await gitAnswer(repo, ["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
  if (commit) return commit;
  // Outside a repository this throws, with git's own reason.
  await git(repo, ["rev-parse", "--git-dir"]);
  throw new UserError(`${shownPath(repo)} has no commit named ${revision}. \`git log --oneline\` lists them.`);
}
