import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { codeOf, UserError } from "../../base/errors.js";
import { isSafePath } from "../../base/paths.js";
import { LIMITS } from "../../edit/limits.js";
import { asText, type FileSource, type Obstacle, TOO_LARGE } from "./file-source.js";
import { askGit, entriesOf, gitRoot } from "./git.js";

/** A search would find the reply itself in Aider's logs, and copies of the code in installed packages. */
const NOT_SEARCHED = /(?:^|\/)(?:\.git|\.aider[^/]*|node_modules|site-packages|\.?venv|__pycache__)(?:\/|$)/;
const MOST_LISTED = 500_000;
const OUTSIDE: Obstacle = { reason: "leads out of the repository through a link", outside: true };

/** The files in a folder as they are now. `hidden` is left out of searches: a saved reply quotes its own SEARCH. */
export function workingFiles(root: string, hidden: readonly string[] = []): FileSource {
  const find = (path: string): RealPath | Obstacle | undefined => (isSafePath(path) ? locate(root, path) : undefined);
  return {
    list: () => listFiles(root).filter((path) => !hidden.includes(path)),
    has(path) {
      const place = find(path);
      return place === OUTSIDE || (place !== undefined && "path" in place && place.stats?.isFile() === true);
    },
    read(path) {
      const place = find(path);
      if (!place || "reason" in place) return place;
      if (!place.stats) return undefined;
      if (!place.stats.isFile()) return { reason: place.stats.isDirectory() ? "is a folder" : "is not a regular file" };
      if (place.stats.size > LIMITS.fileCharacters) return TOO_LARGE;
      try {
        return asText(readFileSync(join(root, place.path)));
      } catch (error) {
        return { reason: `cannot be read (${codeOf(error)})` };
      }
    },
    resolve(path) {
      const place = find(path);
      return place && "path" in place ? place.path : path;
    },
  };
}

/** A host's path as the repository names it; `undefined` outside it. */
export function pathInside(root: string, file: string): string | undefined {
  const path = relative(root, file).split(sep).join("/");
  return path === "" || isSafePath(path) ? path : undefined;
}

/** Where a path leads, after the links on its way. */
interface RealPath {
  path: string;
  /** `undefined` where there is nothing yet. */
  stats: Stats | undefined;
}

/** Follows a path one part at a time, so that a new file under a linked folder is seen to be outside too. */
function locate(root: string, path: string): RealPath | Obstacle {
  let place: RealPath = { path: "", stats: undefined };
  const parts = path.split("/");
  for (const [at, part] of parts.entries()) {
    if (place.stats && !place.stats.isDirectory()) return { reason: `lies under ${place.path}, which is no folder` };
    const next = posix.join(place.path, part);
    const stats = statsOf(join(root, next));
    if (!stats) return { path: posix.join(place.path, parts.slice(at).join("/")), stats };
    const reached = stats.isSymbolicLink() ? linkTarget(root, next) : next;
    if (reached === undefined) return OUTSIDE;
    place = { path: reached, stats: reached === next ? stats : statsOf(join(root, reached)) };
  }
  return place;
}

function linkTarget(root: string, path: string): string | undefined {
  try {
    return pathInside(root, realpathSync(join(root, path)));
  } catch {
    return undefined;
  }
}

/** Any line of a reply may be tried as a name, so one that is too long is no error. */
function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function listFiles(root: string): string[] {
  const listing = gitRoot(root) && askGit(root, "ls-files", ["-z", "--cached", "--others", "--exclude-standard"]);
  // git lists nothing in a folder that an outer repository ignores.
  if (!listing || listing.length === 0) return walk(root);
  return entriesOf(listing).filter((path) => !NOT_SEARCHED.test(path) && statsOf(join(root, path))?.isFile());
}

function walk(root: string): string[] {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of readableEntries(join(root, folder))) {
      if (NOT_SEARCHED.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (entry.isFile()) files.push(folder + entry.name);
    }
    if (files.length + folders.length > MOST_LISTED) {
      throw new UserError(`${root} has more than ${MOST_LISTED} files. Name the repository with --repo.`);
    }
  }
  return files.sort();
}

function readableEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
