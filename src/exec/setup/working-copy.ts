import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { setImmediate } from "node:timers/promises";
import { removeFolder, scratchFolder } from "../sandbox/scratch.js";
import type { Listing } from "./listing.js";

/** What a setup command left. No later command runs in its folder. */
export interface Installed {
  folder: string;
  listing: Listing;
  /** Setup saw the folder's real path, and wrote it into scripts, links and a venv. */
  holdsOwnPath: boolean;
}

/** Folders of runs have paths of one length, so that one can replace another even inside a compiled file. */
export function runFolder(): string {
  return scratchFolder("run-");
}

const LARGEST_TO_RELOCATE = 64 * 1024 * 1024;
const ENTRIES_PER_TURN = 500;

/**
 * A writable copy of what was installed, for one run at a time. Copying packages takes seconds, so the copy is kept,
 * and only what a run changed is put back. That needs no overlay file system, and no sandbox.
 */
export class WorkingCopy {
  readonly folder = runFolder();
  readonly #stamps = new Map<string, string>();
  #visited = 0;

  constructor(readonly installed: Installed) {}

  /** Makes the folder hold what was installed and nothing else. */
  reset(): Promise<void> {
    return this.#restore("", this.installed.listing);
  }

  /** Removes what was installed in the place of these files, or as a file or link in the place of their folders. */
  makeRoomFor(paths: Iterable<string>): void {
    for (const path of paths) {
      const names = path.split("/");
      let entry: ReturnType<Listing["get"]> = this.installed.listing;
      let depth = 0;
      while (entry instanceof Map && depth < names.length) entry = entry.get(names[depth++] ?? "");
      if (entry) removeFolder([this.folder, ...names.slice(0, depth)].join("/"));
    }
  }

  async #restore(folder: string, listing: Listing): Promise<void> {
    const present = new Set(readdirSync(this.folder + folder));
    for (const name of present) if (!listing.has(name)) removeFolder(`${this.folder}${folder}/${name}`);
    for (const [name, entry] of listing) {
      const path = `${folder}/${name}`;
      const target = this.folder + path;
      if (!present.has(name) || this.#stamps.get(path) !== stampOf(target)) {
        if (present.has(name)) removeFolder(target);
        if (entry instanceof Map) mkdirSync(target);
        else this.#copy(this.installed.folder + path, target, entry);
        this.#stamps.set(path, stampOf(target));
      }
      if (entry instanceof Map) await this.#restore(path, entry);
      if (++this.#visited % ENTRIES_PER_TURN === 0) await setImmediate();
    }
  }

  #copy(source: string, target: string, kind: "file" | "link"): void {
    const { folder, holdsOwnPath } = this.installed;
    if (kind === "link") {
      symlinkSync(readlinkSync(source).split(folder).join(this.folder), target);
      return;
    }
    const { size, mode, atimeMs, mtimeMs } = lstatSync(source);
    if (holdsOwnPath && size <= LARGEST_TO_RELOCATE) {
      const bytes = readFileSync(source);
      for (let at = bytes.indexOf(folder); at !== -1; at = bytes.indexOf(folder, at + 1)) bytes.write(this.folder, at);
      writeFileSync(target, bytes, { mode });
    } else {
      copyFileSync(source, target, constants.COPYFILE_FICLONE);
    }
    // Build tools compare times: what setup built must stay older than the files that are laid over it.
    utimesSync(target, atimeMs / 1000, mtimeMs / 1000);
  }
}

/** No program can change a file and keep its ctime. */
function stampOf(path: string): string {
  const stats = lstatSync(path);
  return stats.isDirectory() ? `${stats.mode}` : `${stats.ino} ${stats.ctimeMs} ${stats.mtimeMs} ${stats.size}`;
}
