import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, posix, resolve } from "node:path";
import { UserError } from "../../base/errors.js";
import { gitRoot } from "./git.js";
import { pathInside } from "./working-files.js";

/** The real path of `--repo`, or else of the repository around the working folder. */
export function repositoryRoot(given: string | undefined): string {
  if (given === undefined) return realpathSync(gitRoot(".") ?? ".");
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) throw new UserError(`--repo ${given} ${stats ? "is not a folder" : "does not exist"}.`);
  return realpathSync(given);
}

/** A file named from the repository's top or from the working folder, as the repository names it. */
export function repositoryPath(root: string, given: string): string {
  const fromRoot = posix.normalize(given.replaceAll("\\", "/"));
  if (!isAbsolute(given) && pathInside(root, join(root, fromRoot)) && existsSync(join(root, fromRoot))) return fromRoot;
  if (existsSync(given)) return pathInside(root, realpathSync(given)) || fromRoot;
  return (isAbsolute(given) && pathInside(root, resolve(given))) || fromRoot;
}
