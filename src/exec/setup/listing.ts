import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { isLockFile } from "./manifests.js";

/** The contents of a folder, by name. */
export type Listing = Map<string, Listing | "file" | "link">;

const PACKAGE_FOLDER = /^(node_modules|\.yarn|\.husky|__pycache__|.*\.egg-info)$/;
/** Written by an install, but not made from the project's code. */
const INSTALLER_FILE = /^(_*version_*\.py|\.pnp\..*)$/;

/** Follows no link. A folder that holds only what is left out is left out too. */
export function listFolder(root: string, leftOut: ReadonlySet<string>, folder = ""): Listing {
  const listing: Listing = new Map();
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = posix.join(folder, entry.name);
    if (leftOut.has(path)) continue;
    if (entry.isFile() || entry.isSymbolicLink()) listing.set(entry.name, entry.isFile() ? "file" : "link");
    if (!entry.isDirectory()) continue;
    const inner = listFolder(root, leftOut, path);
    if (inner.size > 0 || readdirSync(join(root, path)).length === 0) listing.set(entry.name, inner);
  }
  return listing;
}

/**
 * Whether what a setup left in a repository would serve other code with the same manifests. Cargo's `target` would:
 * a run's files are always newer, so Cargo builds the project's own crates again.
 */
export function holdsOnlyPackages(listing: Listing): boolean {
  return [...listing].every(([name, entry]) => {
    if (!(entry instanceof Map)) return isLockFile(name) || INSTALLER_FILE.test(name);
    const isCargoTarget = entry.has(".rustc_info.json");
    return PACKAGE_FOLDER.test(name) || isVenv(entry) || isCargoTarget || holdsOnlyPackages(entry);
  });
}

/** The paths of the venvs that lie directly in these folders. */
export function venvsIn(listing: Listing, folders: string[]): string[] {
  return folders.flatMap((folder) => {
    let found: ReturnType<Listing["get"]> = listing;
    for (const name of folder.split("/")) found = found instanceof Map ? found.get(name) : undefined;
    if (!(found instanceof Map)) return [];
    return [...found].flatMap(([name, entry]) => (entry instanceof Map && isVenv(entry) ? `${folder}/${name}` : []));
  });
}

function isVenv(listing: Listing): boolean {
  return listing.has("pyvenv.cfg");
}
