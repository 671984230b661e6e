import { lstatSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import { isSafePath } from "../../base/paths.js";
import type { TextFiles } from "../../edit/types.js";
import { type Execution, fillFolder, launch, placesInside } from "../../exec/launch.js";
import type { Limits } from "../../exec/sandbox/limited.js";
import { namesIn } from "../../exec/sandbox/programs.js";
import type { Sandbox } from "../../exec/sandbox/sandbox.js";
import { removeFolder } from "../../exec/sandbox/scratch.js";
import { outsideSystem, toolchainFor } from "../../exec/sandbox/toolchain.js";
import { scriptsOf } from "../../exec/scripts.js";
import { runFolder } from "../../exec/setup/working-copy.js";
import { type Blobs, memoryBlobs } from "../../schema/blobs.js";
import { type Tree, withText } from "../../schema/tree.js";
import type { Basis } from "../explain/basis.js";
import { askGit, entriesOf } from "../repository/git.js";
import { commitTree } from "./commit-tree.js";
import { copyWorkingTree, relocated } from "./copy.js";
import { pythonSetup } from "./python.js";

export interface TestOrder {
  root: string;
  basis: Basis;
  command: string;
  limits: Limits;
  sandbox: Sandbox;
}

/** Runs the command with these files changed. */
export type Runner = (changed: TextFiles) => Promise<Execution>;

/** Each run gets a copy of its own, so that nothing which one leaves behind can decide the next. */
export async function openRunner({ root, basis, command, limits, sandbox }: TestOrder): Promise<Runner> {
  const blobs = memoryBlobs();
  const committed = basis.commit ? commitTree(root, basis.commit, blobs) : {};
  const without = new Set(basis.commit ? entriesOf(askGit(root, "ls-files", ["-z"])) : []);
  const [toolchain, python] = await Promise.all([toolchainFor(scriptsIn(root, basis, command)), pythonSetup(root)]);
  return async (changed) => {
    const folder = runFolder();
    try {
      const seenAt = join(placesInside(sandbox, folder).root, "repo");
      const files = layOver(committed, { ...basis.logged, ...changed }, root, blobs);
      fillFolder(folder, { files, cwd: "", home: toolchain.home }, blobs);
      await copyWorkingTree({ root, target: join(folder, "repo"), seenAt, without });
      const importPaths = python.importPaths.map((path) => join(seenAt, path));
      return await launch(sandbox, folder, {
        command: relocated(command, root, seenAt),
        cwd: "",
        limits,
        env: {
          ...toolchain.env,
          ...(python.venv ? { VIRTUAL_ENV: join(seenAt, python.venv) } : {}),
          ...(importPaths.length > 0 ? { PYTHONPATH: importPaths.join(delimiter) } : {}),
        },
        mounts: outsideSystem([...toolchain.mounts, ...python.mounts]),
        programs: [...(python.venv ? [posix.join("repo", python.venv, "bin")] : []), "repo/node_modules/.bin"],
      });
    } finally {
      removeFolder(folder);
    }
  };
}

/** A script stays one that can be run. */
function layOver(committed: Tree, texts: TextFiles, root: string, blobs: Blobs): Tree {
  const inside = Object.fromEntries(Object.entries(texts).filter(([path]) => isSafePath(path)));
  const tree = withText(committed, inside, blobs);
  for (const [path, entry] of Object.entries(tree)) {
    if (Object.hasOwn(committed, path)) continue;
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isFile() && stats.mode & 0o100) entry.mode = "executable";
  }
  return tree;
}

/** The code at the repository's top that may name programs, which the sandbox must then show. */
function scriptsIn(root: string, { source }: Basis, command: string): string {
  const blobs = memoryBlobs();
  const paths = [...namesIn(root), ...command.split(/\s+/).map((word) => posix.normalize(word))];
  const texts = paths.flatMap((path) => {
    const text = source.read(path);
    return typeof text === "string" ? [[path, text] as const] : [];
  });
  return scriptsOf(command, withText({}, Object.fromEntries(texts), blobs), {}, blobs);
}
