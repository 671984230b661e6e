import { existsSync, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { isSafePath } from "../../base/paths.js";
import { namesIn } from "../../exec/sandbox/programs.js";
import { listProjectFiles } from "../../scenario/project-files.js";
import { isPrivateFile } from "../../scenario/read-folder.js";
import { ignoredPaths } from "../repository/git.js";

/** What a test copy takes from the working tree. Paths are from the repository's top. */
export interface CopiedFiles {
  tracked: string[];
  /** The files that submodules track, and untracked files that the command names. No commit has them. */
  others: string[];
  /** Folders of installed packages, which are copied whole. */
  packages: string[];
}

const PACKAGE_FOLDERS = ["node_modules", "vendor"];

/** The model's code runs on the copy, and what it prints is shown. So files that git ignores, which hold secrets, stay out. */
export async function copiedFiles(root: string, command: string): Promise<CopiedFiles> {
  const { paths } = await listProjectFiles(root);
  const submodules = paths.filter((path) => isFolder(join(root, path)));
  const others = filesNamedBy(command, root).filter((path) => !paths.includes(path));
  for (const submodule of submodules) {
    const inside = await listProjectFiles(join(root, submodule));
    others.push(...inside.paths.map((path) => posix.join(submodule, path)));
  }
  const tracked = paths.filter((path) => !submodules.includes(path));
  return { tracked, others, packages: packageFolders(root, [...tracked, ...others]) };
}

export function isVenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/** As `check.py` in `python check.py`, which the user may not have added to git. */
function filesNamedBy(command: string, root: string): string[] {
  const words = command.split(/[\s'";&|<>()=]+|::/).map((word) => posix.normalize(word.replace(`${root}/`, "")));
  const files = words.filter((word) => isSafePath(word) && !isPrivateFile(word) && isFile(join(root, word)));
  const ignored = ignoredPaths(root, files);
  return [...new Set(files)].filter((path) => !ignored.includes(path));
}

/** Packages are installed beside a project's files, or in a folder above them. */
function packageFolders(root: string, files: readonly string[]): string[] {
  const folders = new Set(["."]);
  for (const file of files) {
    for (let folder = posix.dirname(file); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  const named = new Set(files);
  return [...folders]
    .flatMap((folder) => namesIn(join(root, folder)).map((name) => posix.join(folder, name)))
    .filter((path) => !named.has(path) && !folders.has(path))
    .filter((path) => PACKAGE_FOLDERS.includes(posix.basename(path)) || isVenv(join(root, path)));
}

function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function isFile(path: string): boolean {
  return existsSync(path) && lstatSync(path).isFile();
}
