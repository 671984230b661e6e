import { appendFileSync, chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { LRUCache } from "lru-cache";
import { type SimpleGit, simpleGit } from "simple-git";
import type { Blobs } from "../schema/blobs.js";
import { type Tree, treeId } from "../schema/tree.js";
import { removeFolder, scratchFolder } from "./sandbox/scratch.js";
import { writeTree } from "./write-tree.js";

/** The contents of a `.git` folder; `null` is a folder. */
type GitFolder = Array<[path: string, content: Buffer | null]>;

const PACK_FROM_FILES = 200;
const WHEN = "2000-01-01T00:00:00Z";

// Copying a repository is several times quicker than making one.
const prepared = new LRUCache<string, GitFolder, { files: Tree; blobs: Blobs }>({
  maxSize: 64 * 1024 * 1024,
  max: 64,
  sizeCalculation: (entries) => entries.reduce((sum, [, content]) => sum + (content?.length ?? 0), 1),
  fetchMethod: (_key, _stale, { context }) => prepare(context.files, context.blobs),
  ignoreFetchAbort: true,
});

/**
 * Makes a throwaway git repository with `files` committed. The `readOnly` paths are left untracked and excluded:
 * Aider refuses to edit those, while a file that is merely passed with `--read` it edits all the same.
 */
export async function writeGitRepo(
  folder: string,
  files: Tree,
  readOnly: readonly string[],
  blobs: Blobs,
): Promise<void> {
  const tracked = Object.fromEntries(Object.entries(files).filter(([path]) => !readOnly.includes(path)));
  const gitFolder = await prepared.forceFetch(treeId(tracked), { context: { files: tracked, blobs } });
  mkdirSync(join(folder, ".git", "info"), { recursive: true });
  for (const [path, content] of gitFolder) {
    if (content) writeFileSync(join(folder, ".git", path), content);
    else mkdirSync(join(folder, ".git", path), { recursive: true });
  }
  writeFileSync(
    join(folder, ".git/info/exclude"),
    readOnly.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}\n`).join(""),
  );
  writeTree(folder, files, blobs);
  for (const path of readOnly) chmodSync(join(folder, path), 0o444);
}

/** git in a folder that patchbench made, with none of the user's configuration. */
export function isolatedGit(folder: string): SimpleGit {
  const settings = {
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_DATE: WHEN,
    GIT_COMMITTER_DATE: WHEN,
  };
  return simpleGit({
    baseDir: folder,
    allowEnvironment: Object.keys(settings),
    unsafe: { allowUnsafeTemplateDir: true },
  }).env({
    PATH: process.env.PATH,
    ...settings,
  });
}

/** An empty repository that stores bytes as they are, whatever its `.gitattributes` may say. */
export async function initRepo(folder: string): Promise<SimpleGit> {
  const git = isolatedGit(folder);
  await git.init(["--initial-branch=main", "--template="]);
  appendFileSync(
    join(folder, ".git/config"),
    "[user]\n\tname = patchbench\n\temail = patchbench@localhost\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n",
  );
  mkdirSync(join(folder, ".git/info"), { recursive: true });
  writeFileSync(join(folder, ".git/info/attributes"), "* -text -ident -filter -working-tree-encoding\n");
  return git;
}

async function prepare(files: Tree, blobs: Blobs): Promise<GitFolder> {
  const folder = scratchFolder("git-");
  try {
    writeTree(folder, files, blobs);
    const git = await initRepo(folder);
    await git.raw(["add", "--all", "--force", "--verbose"]);
    await git.raw(["commit", "--allow-empty", "--message", "Start"]);
    if (Object.keys(files).length >= PACK_FROM_FILES) await git.raw(["repack", "-a", "-d"]);
    const root = join(folder, ".git");
    return readdirSync(root, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [relative(root, path), entry.isFile() ? readFileSync(path) : null];
    });
  } finally {
    removeFolder(folder);
  }
}
