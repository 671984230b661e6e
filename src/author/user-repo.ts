import { cpSync, existsSync, lstatSync, mkdirSync, readlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { isSafePath } from "../base/paths.js";
import { removeFolder, scratchFolder } from "../exec/sandbox/scratch.js";
import { linkStaysInside } from "../exec/write-tree.js";
import { isPrivateFile, MOST_BYTES, MOST_FILES, readFiles } from "../scenario/read-folder.js";
import { shownPath } from "../scenario/user-text.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { git, gitAnswer } from "./git.js";

type Warn = (message: string) => void;

const SUBMODULE = "160000";
/** The settings that decide a checkout's line ends. */
const LINE_END_SETTINGS = "^core\\.(autocrlf|eol|attributesfile)$";

/**
 * The files under the folder at a commit, without the private ones. They have the bytes that the owner's checkout
 * has, and so that the owner's Aider sees: `eol=crlf` and `core.autocrlf` apply. Filters such as Git LFS are not run.
 */
export async function readCommit(repo: string, commit: string, blobs: Blobs, warn: Warn): Promise<Tree> {
  const paths = await listCommit(repo, commit, warn);
  const scratch = scratchFolder("checkout-");
  try {
    const folder = await checkOut(repo, commit, paths, scratch);
    const inside = paths.filter((path) => {
      const file = join(folder, path);
      const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
      if (!isLink || linkStaysInside(path, readlinkSync(file))) return true;
      warn(`The link ${path} points outside the repository, and is left out.`);
      return false;
    });
    return readFiles(folder, inside, blobs);
  } finally {
    removeFolder(scratch);
  }
}

async function listCommit(repo: string, commit: string, warn: Warn): Promise<string[]> {
  const lines = (await git(repo, ["ls-tree", "-r", "-l", "-z", commit])).split("\0");
  const entries = lines.flatMap((line) => {
    const [, mode, size, path = ""] = /^(\d+) \w+ \w+ +(\S+)\t(.*)$/s.exec(line) ?? [];
    if (mode === SUBMODULE) warn(`The submodule ${path} is left out.`);
    return mode === SUBMODULE || !isSafePath(path) || isPrivateFile(path) ? [] : { size: Number(size), path };
  });
  const absent = entries.find(({ size }) => Number.isNaN(size));
  if (absent) {
    throw new UserError(`${shownPath(repo)} lacks ${absent.path} of commit ${commit.slice(0, 7)}. Use a full clone.`);
  }
  if (entries.length > MOST_FILES || entries.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new UserError(`${shownPath(repo)} has more than ${MOST_FILES} files or 200 MiB. Give --repo a folder in it.`);
  }
  return entries.map(({ path }) => path);
}

/**
 * Has git write the files, from an empty repository that borrows the user's objects and settings for line ends.
 * It has no other settings, so no filter can run a program, fetch a file or decrypt a secret.
 */
async function checkOut(repo: string, commit: string, paths: string[], scratch: string): Promise<string> {
  const places = await git(repo, ["rev-parse", "--git-common-dir", "--show-object-format", "--show-prefix"]);
  const [commonFolder = "", objectFormat, prefix = ""] = places.split("\n");
  const settings = (await gitAnswer(repo, ["config", "--get-regexp", LINE_END_SETTINGS]))?.split("\n") ?? [];
  const flags = settings.flatMap((setting) => ["-c", setting.replace(" ", "=")]);
  const isolated = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  await git(scratch, ["init", "--template=", `--object-format=${objectFormat}`], "", isolated);
  const attributes = resolve(repo, commonFolder, "info/attributes");
  mkdirSync(join(scratch, ".git/info"));
  if (existsSync(attributes)) cpSync(attributes, join(scratch, ".git/info/attributes"), { dereference: true });

  const borrowing = { ...isolated, GIT_OBJECT_DIRECTORY: resolve(repo, commonFolder, "objects") };
  const wanted = paths.map((path) => `${prefix}${path}\0`).join("");
  await git(scratch, ["read-tree", commit], "", borrowing);
  await git(scratch, [...flags, "checkout-index", "--force", "-z", "--stdin"], wanted, borrowing);
  return join(scratch, prefix);
}
