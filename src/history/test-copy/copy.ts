import { constants, type Dirent, existsSync } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readFile, readlink, symlink, utimes, writeFile } from "node:fs/promises";
import { dirname, join, posix, relative, resolve } from "node:path";
import { codeOf, UserError } from "../../base/errors.js";
import { isPrivateFile } from "../../scenario/read-folder.js";
import { pathInside } from "../repository/working-files.js";

export interface CopyOrder {
  root: string;
  /** The copy on the host, which may hold files already. Those stay. */
  target: string;
  /** The copy as the command sees it. */
  seenAt: string;
  /** Files and links to leave out. */
  without: ReadonlySet<string>;
}

const MOST = { files: 1_000_000, bytes: 10 * 1024 ** 3 };
const LEFT_OUT = /^(?:\.git|__pycache__)$/;
/** Installers write the repository's path into these. Left so, they would run the original and not the copy. */
const HOLDS_PATH = /(?:^|\/)(?:\.?bin\/[^/]+|site-packages\/(?:[^/]+\.(?:pth|egg-link)|_+editable[^/]*\.py))$/;
const LARGEST_SCRIPT = 256 * 1024;

/** Copies a working tree with the packages that are installed in it. It follows no link. */
export async function copyWorkingTree(order: CopyOrder): Promise<void> {
  const { root, target, without } = order;
  const folders = [""];
  let files = 0;
  let bytes = 0;
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(unlessDenied([]));
    if (folder !== "" && isCache(entries)) continue;
    const copies = entries.map(async (entry) => {
      const path = posix.join(folder, entry.name);
      if (LEFT_OUT.test(entry.name) || (isPrivateFile(entry.name) && !isVenv(join(root, path)))) return;
      const there = await lstat(join(target, path)).catch(() => undefined);
      if (entry.isDirectory()) {
        // The temporary folder may itself lie in the repository.
        if ((there && !there.isDirectory()) || `${target}/`.startsWith(`${join(root, path)}/`)) return;
        if (!there) await mkdir(join(target, path));
        folders.push(path);
      } else if (!there && !without.has(path)) {
        files += 1;
        const size = await copyEntry(order, path, entry).catch(unlessDenied(0));
        bytes += size;
      }
    });
    await Promise.all(copies);
    if (files > MOST.files || bytes > MOST.bytes) throw tooLarge(root);
  }
}

export function isVenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/** The text with each mention of the repository's path turned to the copy's. */
export function relocated(text: string, root: string, seenAt: string): string {
  const mention = new RegExp(`(?<![\\w./-])${root.replace(/[^\w/]/g, "\\$&")}(?![\\w.-])`, "g");
  return text.replace(mention, () => seenAt);
}

async function copyEntry({ root, target, seenAt }: CopyOrder, path: string, entry: Dirent): Promise<number> {
  const from = join(root, path);
  const to = join(target, path);
  if (entry.isSymbolicLink()) {
    const reached = resolve(dirname(from), await readlink(from));
    await symlink(pathInside(root, reached) === undefined ? reached : relative(dirname(from), reached) || ".", to);
  }
  if (!entry.isFile()) return 0;
  const { size, mode, atime, mtime } = await lstat(from);
  if (size > MOST.bytes) throw tooLarge(root);
  const script = HOLDS_PATH.test(path) && size <= LARGEST_SCRIPT ? await readFile(from) : undefined;
  if (script?.includes(root) && !script.includes(0))
    await writeFile(to, relocated(String(script), root, seenAt), { mode });
  else await copyFile(from, to, constants.COPYFILE_FICLONE);
  // Build tools compare times: what was built must stay older than the files that the edit changes.
  await utimes(to, atime, mtime);
  return size;
}

/** Cargo's `target` and the like, which their tools make again. uv gives a venv the same tag. */
function isCache(entries: readonly Dirent[]): boolean {
  const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
  return has("CACHEDIR.TAG") && !has("pyvenv.cfg");
}

/** What the user cannot read, their tests cannot either. */
function unlessDenied<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (["EACCES", "ENOENT"].includes(codeOf(error) ?? "")) return value;
    throw error;
  };
}

function tooLarge(root: string): UserError {
  return new UserError(`${root} is too large to copy for --test: the limit is a million files or 10 GiB.`);
}
