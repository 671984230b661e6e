import { lstatSync, realpathSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import { readCommit } from "../../author/user-repo.js";
import { isSafePath } from "../../base/paths.js";
import { count } from "../../base/plain-text.js";
import type { TextFiles } from "../../edit/types.js";
import { type Execution, fillFolder, launch, placesInside } from "../../exec/launch.js";
import type { Limits } from "../../exec/sandbox/limited.js";
import { namesIn } from "../../exec/sandbox/programs.js";
import type { Sandbox } from "../../exec/sandbox/sandbox.js";
import { removeFolder } from "../../exec/sandbox/scratch.js";
import { outsideSystem, toolchainFor } from "../../exec/sandbox/toolchain.js";
import { scriptsOf } from "../../exec/scripts.js";
import { runFolder } from "../../exec/setup/working-copy.js";
import { isPrivateFile } from "../../scenario/read-folder.js";
import { type Blobs, memoryBlobs } from "../../schema/blobs.js";
import { type Tree, withText } from "../../schema/tree.js";
import type { Basis } from "../repository/basis.js";
import { textAt } from "../repository/file-source.js";
import { ignoredPaths, untrackedPaths } from "../repository/git.js";
import { copiedFiles } from "./copied-files.js";
import { copyPaths, relocated } from "./copy.js";
import { pythonSetup } from "./python.js";

export interface CopySettings {
  root: string;
  /** The files that the copy starts from. */
  basis: Basis;
  command: string;
  limits: Limits;
  sandbox: Sandbox;
  note(message: string): void;
}

/** Runs the command with these files changed. */
export type RunOnCopy = (changed: TextFiles) => Promise<Execution>;

/** Each run gets a copy of its own, so that nothing which one leaves behind can decide the next. */
export async function openCopy({ root, basis, command, limits, sandbox, note }: CopySettings): Promise<RunOnCopy> {
  const blobs = memoryBlobs();
  const committed = basis.commit ? await readCommit(root, basis.commit, blobs, note) : {};
  const { tracked, others, packages } = await copiedFiles(root, command);
  const copied = [...(basis.commit ? [] : tracked), ...others, ...packages];
  noteUntracked(root, [...tracked, ...others, ...packages], note);
  const ignored = ignoredPaths(root, Object.keys(basis.overlaid));
  const overlaid = Object.fromEntries(Object.entries(basis.overlaid).filter(([path]) => !ignored.includes(path)));
  const toolchain = await toolchainFor(scriptsIn(root, basis, command));
  const python = await pythonSetup(root);

  return async (changed) => {
    const folder = runFolder();
    try {
      const seenAt = join(placesInside(sandbox, folder).root, "repo");
      const files = layOver(committed, { ...overlaid, ...changed }, root, blobs);
      fillFolder(folder, { files, cwd: "", home: toolchain.home }, blobs);
      await copyPaths({ root, target: realpathSync(join(folder, "repo")), seenAt }, copied);
      const env = { ...toolchain.env };
      const programs = ["repo/node_modules/.bin"];
      if (python.venv) {
        env.VIRTUAL_ENV = join(seenAt, python.venv);
        programs.unshift(posix.join("repo", python.venv, "bin"));
      }
      if (python.importPaths.length > 0) {
        env.PYTHONPATH = python.importPaths.map((path) => join(seenAt, path)).join(delimiter);
      }
      const mounts = outsideSystem([...toolchain.mounts, ...python.mounts]);
      const inCopy = relocated(command, root, seenAt);
      return await launch(sandbox, folder, { command: inCopy, cwd: "", limits, env, mounts, programs });
    } finally {
      removeFolder(folder);
    }
  };
}

/** A new test that the user has not added would go unrun without a word. */
function noteUntracked(root: string, copied: readonly string[], note: CopySettings["note"]): void {
  const isCopied = new Set(copied);
  const leftOut = untrackedPaths(root).filter((path) => !isCopied.has(path.replace(/\/$/, "")) && !isPrivateFile(path));
  if (leftOut.length === 0) return;
  const names = `${leftOut.slice(0, 3).join(", ")}${leftOut.length > 3 ? " and others" : ""}`;
  note(
    `The copy for --test lacks ${count(leftOut.length, "path")} that git does not track: ${names}. git add brings one in.`,
  );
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
    const text = textAt(source, path);
    return text === undefined ? [] : [[path, text] as const];
  });
  return scriptsOf(command, withText({}, Object.fromEntries(texts), blobs), {}, blobs);
}
