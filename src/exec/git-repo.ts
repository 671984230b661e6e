import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { LRUCache } from "lru-cache";
import { type SimpleGit, simpleGit } from "simple-git";
import type { Blobs } from "../schema/blobs.js";
import { type Tree, treeId } from "../schema/tree.js";
import { discardFolder, scratchFolder } from "./sandbox/scratch.js";
import { fileEntry, type Layout, treeLayout, writeLayout, writeTree } from "./write-tree.js";

const WHEN = "2000-01-01T00:00:00Z";

/** The `.git` folders that were made, by the id of their tree. Copying one is several times quicker than making it. */
const gitFolders = new LRUCache<string, Layout, { files: Tree; blobs: Blobs }>({
  maxSize: 128 * 1024 * 1024,
  max: 256,
  sizeCalculation: (layout) =>
    [...layout.values()].reduce((sum, entry) => sum + (entry.kind === "file" ? entry.content().length : 0), 1),
  fetchMethod: (_key, _stale, { context }) => makeGitFolder(context.files, context.blobs),
  ignoreFetchAbort: true,
});

/** Writes what `gitRepoLayout` gives into an empty folder. */
export async function writeGitRepo(
  folder: string,
  files: Tree,
  readOnly: readonly string[],
  blobs: Blobs,
): Promise<void> {
  writeLayout(folder, await gitRepoLayout(files, readOnly, blobs));
}

/**
 * A throwaway git repository with `files` committed. The `readOnly` paths are left untracked and excluded:
 * Aider refuses to edit those, while a file that is merely passed with `--read` it edits all the same.
 */
export async function gitRepoLayout(
  files: Tree,
  readOnly: readonly string[],
  blobs: Blobs,
  prefix = "",
): Promise<Layout> {
  const layout = treeLayout(files, blobs, prefix);
  const tracked = { ...files };
  for (const path of readOnly) {
    delete tracked[path];
    const entry = layout.get(prefix + path);
    if (entry?.kind === "file") entry.mode = 0o444;
  }
  const gitFolder = await gitFolders.forceFetch(treeId(tracked), { context: { files: tracked, blobs } });
  for (const [path, entry] of gitFolder) layout.set(`${prefix}.git/${path}`, entry);
  const excluded = readOnly.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}\n`);
  return layout.set(`${prefix}.git/info/exclude`, fileEntry(excluded.join("")));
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

async function makeGitFolder(files: Tree, blobs: Blobs): Promise<Layout> {
  const folder = scratchFolder("git-");
  try {
    writeTree(folder, files, blobs);
    const git = await initRepo(folder);
    // All goes into one pack, the files straight away: a file and a folder for each object are slow to write and remove.
    await git.raw(["-c", "core.bigFileThreshold=1", "add", "--all", "--force", "--verbose"]);
    await git.raw(["-c", "core.logAllRefUpdates=false", "commit", "--allow-empty", "--message", "Start"]);
    await git.raw(["repack", "-a", "-d", "-n", "--window=0"]);
    const root = join(folder, ".git");
    const layout: Layout = new Map();
    for (const found of readdirSync(root, { recursive: true, withFileTypes: true })) {
      const path = join(found.parentPath, found.name);
      layout.set(relative(root, path), found.isFile() ? fileEntry(readFileSync(path)) : { kind: "folder" });
    }
    return layout;
  } finally {
    discardFolder(folder);
  }
}
