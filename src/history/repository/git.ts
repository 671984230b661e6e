import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../base/errors.js";

/** No lock, no index refresh, no monitor program, and no fetch in a partial clone. */
const READ_ONLY = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"];
const MOST_OUTPUT = 1024 * 1024 * 1024;

type Query = "cat-file" | "check-ignore" | "ls-files" | "ls-tree" | "rev-list" | "rev-parse";

/** Asks git about a user's repository, by commands that only read. `undefined` where git has no answer. */
export function askGit(folder: string, query: Query, args: readonly string[], input = ""): Buffer | undefined {
  const { status, stdout } = runGit(folder, query, args, input);
  return status === 0 ? stdout : undefined;
}

/** Why git will not read a repository at all, such as that another user owns it, in git's own words. */
export function gitRefusal(folder: string): string | undefined {
  const { status, stderr, error } = runGit(folder, "rev-parse", ["--git-dir"], "");
  if (status === 0) return undefined;
  return (
    error?.message ??
    stderr
      .toString()
      .trim()
      .replace(/^fatal: /, "")
  );
}

/** The full id of a commit. */
export function findCommit(folder: string, revision: string): string | undefined {
  if (revision.startsWith("-")) return undefined;
  const id = askGit(folder, "rev-parse", ["--verify", "--quiet", `${revision}^{commit}`]);
  return id?.toString().trim();
}

/** A commit and its first parent, by their full ids. */
export function findCommitWithParent(folder: string, id: string): { commit: string; parent?: string } | undefined {
  const [commit, parent] = wordsIn(askGit(folder, "rev-list", ["--parents", "--max-count=1", `${id}^{commit}`, "--"]));
  return commit ? { commit, parent } : undefined;
}

/** The commits that `git rev-list` gives for these arguments, along first parents, the newest first. */
export function listCommits(folder: string, args: readonly string[]): string[] {
  return wordsIn(askGit(folder, "rev-list", ["--first-parent", ...args, "--"]));
}

/** The commit that `--at` names. */
export function requireCommit(folder: string, revision: string): string {
  const commit = findCommit(folder, revision);
  if (commit) return commit;
  if (!gitRoot(folder)) throw new UserError(`--at ${revision}: ${folder} is not a git repository.`);
  const refusal = gitRefusal(folder);
  if (refusal) throw new UserError(`--at ${revision}: git refuses to read ${folder}: ${refusal}`);
  throw new UserError(`--at ${revision}: git finds no such commit in ${folder}.`);
}

/** Those of the paths that git ignores and does not track. */
export function ignoredPaths(root: string, paths: readonly string[]): string[] {
  if (paths.length === 0 || !gitRoot(root)) return [];
  return entriesOf(askGit(root, "check-ignore", ["-z", "--stdin"], paths.map((path) => `${path}\0`).join("")));
}

/** The files and folders that git neither tracks nor ignores. A folder's path ends in a slash. */
export function untrackedPaths(root: string): string[] {
  const flags = ["-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"];
  return gitRoot(root) ? entriesOf(askGit(root, "ls-files", flags)) : [];
}

/** The top of the repository that holds a folder. Aider names files, and keeps its history, from there. */
export function gitRoot(folder: string): string | undefined {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
    if (at === dirname(at)) return undefined;
  }
}

/** The entries of a listing that was asked for with `-z`. */
export function entriesOf(listing: Buffer | undefined): string[] {
  return listing ? listing.toString().split("\0").slice(0, -1) : [];
}

function wordsIn(output: Buffer | undefined): string[] {
  return output?.toString().match(/\S+/g) ?? [];
}

function runGit(folder: string, query: Query, args: readonly string[], input: string): SpawnSyncReturns<Buffer> {
  // A hook or an editor may have set GIT_DIR and its like for another repository.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name));
  return spawnSync("git", [...READ_ONLY, query, ...args], {
    cwd: folder,
    env: { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: "1" },
    input,
    maxBuffer: MOST_OUTPUT,
  });
}
