import { UserError } from "../../base/errors.js";
import { isSafePath } from "../../base/paths.js";
import { linkStaysInside } from "../../exec/write-tree.js";
import { isPrivateFile } from "../../scenario/read-folder.js";
import type { Blobs } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";
import { commitEntries, GIT_MODES } from "../repository/commit-files.js";
import { askGit } from "../repository/git.js";

/** All the files of a commit, but for secrets and links that lead out of it. */
export function commitTree(root: string, commit: string, blobs: Blobs): Tree {
  const entries = [...commitEntries(root, commit)].filter(
    ([path, { mode }]) => mode !== GIT_MODES.submodule && isSafePath(path) && !isPrivateFile(path),
  );
  const objects = askGit(root, "cat-file", ["--batch"], entries.map(([, { id }]) => `${id}\n`).join(""));
  if (!objects) throw new UserError(`git cannot read the files of ${commit.slice(0, 7)}, or they are over 1 GiB.`);
  const tree: Tree = {};
  let at = 0;
  for (const [path, { mode }] of entries) {
    const start = objects.indexOf("\n", at) + 1;
    const size = Number(objects.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new UserError(`git does not have ${path} as it was in ${commit.slice(0, 7)}.`);
    const content = objects.subarray(start, start + size);
    at = start + size + 1;
    const blob = blobs.put(content);
    if (mode !== GIT_MODES.link) tree[path] = mode === GIT_MODES.executable ? { blob, mode: "executable" } : { blob };
    else if (linkStaysInside(path, String(content))) tree[path] = { blob, mode: "symlink" };
  }
  return tree;
}
