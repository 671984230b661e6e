import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { linkStaysInside } from "../exec/write-tree.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { shownPath } from "./user-text.js";

export const MOST_FILES = 20_000;
export const MOST_BYTES = 200 * 1024 * 1024;
const LITTER = /^(\.git|\.DS_Store|__pycache__|\.(pytest|mypy|ruff)_cache|\.venv)$/;

/** Secrets and Aider's own settings, at any depth. They never reach a trial. */
export function isPrivateFile(path: string): boolean {
  return path.split("/").some((name) => /^\.aider|^\.env(rc)?$|^\.env\.(?!(example|sample|template)$)/.test(name));
}

/**
 * The files of a folder, byte for byte; none if it does not exist. Of a git repository, those that git does not ignore;
 * of another folder, those outside the folders with a `skipped` name.
 */
export async function readFolder(folder: string, blobs: Blobs, skipped?: RegExp): Promise<Tree> {
  if (!existsSync(folder)) return {};
  const tree: Tree = {};
  let files = 0;
  let bytes = 0;
  for (const path of existsSync(join(folder, ".git")) ? await gitFiles(folder) : walk(folder, "", skipped)) {
    const file = join(folder, path);
    const stats = isPrivateFile(path) ? undefined : lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    files += 1;
    bytes += stats.size;
    if (files > MOST_FILES || bytes > MOST_BYTES) {
      throw new UserError(
        `${shownPath(folder)} has more than ${MOST_FILES} files or 200 MiB. Leave installed packages to a \`setup\` command.`,
      );
    }
    if (stats.isFile()) {
      const blob = blobs.put(readFileSync(file));
      tree[path] = stats.mode & 0o100 ? { blob, mode: "executable" } : { blob };
    } else if (linkStaysInside(path, readlinkSync(file))) {
      tree[path] = { blob: blobs.put(readlinkSync(file)), mode: "symlink" };
    } else {
      throw new UserError(
        `${shownPath(file)} is a link to a place outside ${shownPath(folder)}. Replace it with a copy, or remove it.`,
      );
    }
  }
  return tree;
}

function* walk(root: string, prefix: string, skipped?: RegExp): Generator<string> {
  const entries = readdirSync(join(root, prefix), { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    if (LITTER.test(entry.name)) continue;
    if (!entry.isDirectory()) yield prefix + entry.name;
    else if (!skipped?.test(entry.name) && !existsSync(join(root, prefix, entry.name, "pyvenv.cfg"))) {
      yield* walk(root, `${prefix}${entry.name}/`, skipped);
    }
  }
}

async function gitFiles(folder: string): Promise<string[]> {
  const { execa } = await import("execa");
  const list = ["-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const result = await execa("git", list, { cwd: folder, env, extendEnv: false, reject: false });
  if (result.failed)
    throw new UserError(`git cannot list the files of ${shownPath(folder)}: ${result.stderr || result.shortMessage}`);
  return [...new Set(result.stdout.split("\0"))]
    .filter((path) => path && !path.split("/").some((name) => LITTER.test(name)))
    .sort();
}
