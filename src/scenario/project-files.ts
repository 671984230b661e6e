import { spawnSync } from "node:child_process";
import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { count } from "../base/plain-text.js";
import { removeFolder, scratchFolder } from "../exec/sandbox/scratch.js";
import { isPrivateFile, walk } from "./read-folder.js";
import { shownPath } from "./user-text.js";

export interface ProjectFiles {
  paths: string[];
  /** How many files were left out because git does not track them. */
  leftOut: number;
}

/**
 * The files of a user's folder that a model may see: those that git tracks, as in Aider. Where git tracks nothing in
 * the folder, or with `withNewFiles`, also those that are not yet added and not ignored.
 */
export async function listProjectFiles(folder: string, { withNewFiles = false } = {}): Promise<ProjectFiles> {
  const tracked = listWithGit(folder, ["--cached"]);
  if (tracked?.length && !withNewFiles) {
    const untracked = listWithGit(folder, ["--others"]) ?? [];
    const taken = tracked.filter((path) => !isPrivateFile(path) && !liesBehindLink(folder, path));
    return { paths: taken, leftOut: untracked.length };
  }
  const all = [...walk(folder)];
  const hasOwnRules = tracked === undefined || (tracked.length === 0 && isIgnored(folder));
  const added = hasOwnRules ? applyOwnRules(folder, all) : listWithGit(folder, ["--others", "--exclude-standard"]);
  const wanted = new Set([...(tracked ?? []), ...(added ?? [])]);
  const kept = all.filter((path) => wanted.has(path));
  return { paths: kept.filter((path) => !isPrivateFile(path)), leftOut: all.length - kept.length };
}

export function leftOutNote(folder: string, leftOut: number): string {
  return `${shownPath(folder)}: left out ${count(leftOut, "file")} that git does not track.`;
}

/** Where a link has taken the place of a tracked folder, the files behind it are others, and git counts them as deleted. */
function liesBehindLink(folder: string, path: string): boolean {
  const parent = dirname(path);
  if (parent === ".") return false;
  if (liesBehindLink(folder, parent)) return true;
  return existsSync(join(folder, parent)) && lstatSync(join(folder, parent)).isSymbolicLink();
}

/** A folder outside git, or one that git ignores whole, may be a copy of a project. Its own `.gitignore` holds. */
function applyOwnRules(folder: string, paths: string[]): string[] | undefined {
  if (!paths.some((path) => /(^|\/)\.gitignore$/.test(path))) return paths;
  const empty = scratchFolder("git-");
  try {
    git(empty, ["init", "--template="]);
    const asWorkTree = [`--git-dir=${join(empty, ".git")}`, "--work-tree=."];
    return listWithGit(folder, ["--others", "--exclude-standard"], asWorkTree);
  } finally {
    removeFolder(empty);
  }
}

function isIgnored(folder: string): boolean {
  return !existsSync(join(folder, ".git")) && git(folder, ["check-ignore", "--quiet", folder]).status === 0;
}

/** `undefined` where the folder is in no repository. Any other failure stops: to go on would read ignored files. */
function listWithGit(folder: string, flags: string[], gitFlags: string[] = []): string[] | undefined {
  const { status, stdout, stderr, error } = git(folder, [...gitFlags, "ls-files", "-z", ...flags]);
  if (status === 0) return [...new Set(stdout.split("\0"))].filter((path) => path !== "");
  if (!error && stderr.includes("not a git repository (or any")) return undefined;
  throw new UserError(`git cannot list the files of ${shownPath(folder)}: ${error?.message ?? stderr.trim()}`);
}

/** With the user's own settings, which name the files that are ignored everywhere. */
function git(cwd: string, args: string[]): { status: number | null; stdout: string; stderr: string; error?: Error } {
  const env = { ...process.env, LC_ALL: "C", GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  return spawnSync("git", ["-c", "core.fsmonitor=false", ...args], { cwd, env, encoding: "utf8", maxBuffer: 2 ** 29 });
}
