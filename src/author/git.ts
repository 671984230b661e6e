import { statSync } from "node:fs";
import { execa } from "execa";
import { UserError } from "../base/errors.js";
import { shownPath } from "../scenario/user-text.js";

const MOST_OUTPUT = 256 * 1024 * 1024;

/** Runs git in the user's repository. Only commands that read objects are run: none refreshes the index or fetches. */
export async function git(repo: string, args: string[], input = "", env: Record<string, string> = {}): Promise<string> {
  requireFolder(repo);
  const inherited = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const result = await execa("git", args, {
    cwd: repo,
    env: { ...inherited, GIT_NO_LAZY_FETCH: "1", ...env },
    input,
    maxBuffer: MOST_OUTPUT,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  throw new UserError(`git cannot read ${shownPath(repo)}: ${(result.stderr || result.shortMessage)?.trim()}`);
}

/** For a question to which git's "no" is a failure. */
export async function gitAnswer(repo: string, args: string[]): Promise<string | undefined> {
  requireFolder(repo);
  return (await git(repo, args).catch(() => "")).trim() || undefined;
}

/** The commit that is checked out; none where the folder is not in a git repository, or that has no commit. */
export function headOf(repo: string): Promise<string | undefined> {
  return gitAnswer(repo, ["rev-parse", "--verify", "--quiet", "HEAD"]);
}

function requireFolder(repo: string): void {
  if (statSync(repo, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new UserError(`--repo names ${shownPath(repo)}, which is not a folder.`);
}
