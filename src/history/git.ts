import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";

/** No lock, no index refresh, no monitor program, and no fetch in a partial clone. */
const READ_ONLY = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"];
const MOST_OUTPUT = 1024 * 1024 * 1024;

type Query = "cat-file" | "ls-files" | "ls-tree" | "rev-parse";

/** Asks git about a user's repository, by commands that only read. `undefined` where git has no answer. */
export function askGit(folder: string, query: Query, args: readonly string[], input = ""): Buffer | undefined {
  // A hook or an editor may have set GIT_DIR and its like for another repository.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name));
  const { status, stdout } = spawnSync("git", [...READ_ONLY, query, ...args], {
    cwd: folder,
    env: { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: "1" },
    input,
    maxBuffer: MOST_OUTPUT,
  });
  return status === 0 ? stdout : undefined;
}

/** The full id of a commit. */
export function findCommit(folder: string, revision: string): string | undefined {
  if (revision.startsWith("-")) return undefined;
  return askGit(folder, "rev-parse", ["--verify", "--quiet", `${revision}^{commit}`])
    ?.toString()
    .trim();
}

export function requireCommit(folder: string, revision: string): string {
  const commit = findCommit(folder, revision);
  if (commit) return commit;
  const reason = gitRoot(folder) ? `git finds no such commit in ${folder}` : `${folder} is not a git repository`;
  throw new UserError(`--at ${revision}: ${reason}.`);
}

/** The top of the repository that holds a folder. Aider names files, and keeps its history, from there. */
export function gitRoot(folder: string): string | undefined {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
    if (at === dirname(at)) return undefined;
  }
}

export function namesOf(listing: Buffer | undefined): string[] {
  return listing ? listing.toString().split("\0").slice(0, -1) : [];
}
