import { statSync } from "node:fs";
import { execa } from "execa";
import { UserError } from "../base/errors.js";
import { isSafePath } from "../base/paths.js";
import { linkStaysInside } from "../exec/write-tree.js";
import { isPrivateFile, MOST_BYTES, MOST_FILES } from "../scenario/read-folder.js";
import { shownPath } from "../scenario/user-text.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";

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
      ? await gitLine(repo, ["rev-parse", "--verify", "--quiet", `${after}^`])
      : await gitLine(repo, ["merge-base", await commitOf(repo, from || "HEAD"), after]);
  if (!before) {
    throw new UserError(`${revision} has no earlier commit to start from. If the clone is shallow, fetch more of it.`);
  }
  if (before === after) throw new UserError(`The range ${revision} holds no commit. Write it as OLDER..NEWER.`);
  const log = ["log", "--no-show-signature", "--encoding=UTF-8", "--reverse", "-z", "--format=%B"];
  const messages = (await git(repo, [...log, `${before}..${after}`, "--"])).toString().split("\0");
  return { before, after, messages: messages.filter((message) => message.trim() !== "") };
}

/** The commit that is checked out; none where the folder is not in a git repository, or that has no commit. */
export function headOf(repo: string): Promise<string | undefined> {
  return gitLine(repo, ["rev-parse", "--verify", "--quiet", "HEAD"]);
}

/** The files under the folder at a commit, byte for byte as git holds them, without the private ones. */
export async function readCommit(
  repo: string,
  commit: string,
  blobs: Blobs,
  warn: (message: string) => void,
): Promise<Tree> {
  const entries = (await git(repo, ["ls-tree", "-r", "-l", "-z", commit]))
    .toString()
    .split("\0")
    .flatMap((line) => {
      const [, mode, id, size, path = ""] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
      if (mode === "160000") warn(`The submodule ${path} is left out.`);
      return mode === "160000" || !isSafePath(path) || isPrivateFile(path)
        ? []
        : { mode, id, size: Number(size), path };
    });
  if (entries.some(({ size }) => Number.isNaN(size))) {
    throw new UserError(`${shownPath(repo)} lacks some files of ${commit.slice(0, 7)}. Use a full clone.`);
  }
  if (entries.length > MOST_FILES || entries.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new UserError(`${shownPath(repo)} has more than ${MOST_FILES} files or 200 MiB. Give --repo a folder in it.`);
  }
  const contents = await git(repo, ["cat-file", "--batch"], entries.map(({ id }) => `${id}\n`).join(""));
  const tree: Tree = {};
  let offset = 0;
  for (const { mode, size, path } of entries) {
    const start = contents.indexOf("\n", offset) + 1;
    const bytes = contents.subarray(start, start + size);
    offset = start + size + 1;
    const blob = blobs.put(bytes);
    if (mode !== "120000") tree[path] = mode === "100755" ? { blob, mode: "executable" } : { blob };
    else if (linkStaysInside(path, bytes.toString())) tree[path] = { blob, mode: "symlink" };
    else warn(`The link ${path} points outside the repository, and is left out.`);
  }
  return tree;
}

async function commitOf(repo: string, revision: string): Promise<string> {
  const commit = await gitLine(repo, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  if (commit) return commit;
  await git(repo, ["rev-parse", "--git-dir"]);
  throw new UserError(`${shownPath(repo)} has no commit named ${revision}. \`git log --oneline\` lists them.`);
}

async function gitLine(repo: string, args: string[]): Promise<string | undefined> {
  requireFolder(repo);
  return (await git(repo, args).catch(() => "")).toString().trim() || undefined;
}

/** Only commands that read objects are run: none looks at the work tree, refreshes the index or fetches. */
async function git(repo: string, args: string[], input = ""): Promise<Buffer> {
  const env = { GIT_NO_LAZY_FETCH: "1", GIT_DIR: undefined, GIT_WORK_TREE: undefined };
  const options = { cwd: repo, env, input, maxBuffer: 2 * MOST_BYTES, stripFinalNewline: false };
  const result = await execa("git", args, { ...options, encoding: "buffer", reject: false });
  if (!result.failed) return Buffer.from(result.stdout);
  const reason = Buffer.from(result.stderr ?? []).toString() || result.shortMessage;
  throw new UserError(`git cannot read ${shownPath(repo)}: ${reason?.trim()}`);
}

function requireFolder(repo: string): void {
  if (statSync(repo, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new UserError(`--repo names ${shownPath(repo)}, which is not a folder.`);
}
