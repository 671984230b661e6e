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
import { foldersOf, ReusedFolder } from "../reused-folder.js";
import { removeFolder, scratchFolder } from "../sandbox/scratch.js";
import type { Layout } from "../write-tree.js";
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
  readonly #laidOver = new ReusedFolder(this.folder, (path) => this.#isInstalled(path));

  constructor(readonly installed: Installed) {}

  /** Makes the folder hold what was installed, with the layout's files over it, and nothing else. */
  async reset(layout: Layout): Promise<void> {
    await this.#restore("", this.installed.listing, layout, foldersOf(layout));
    this.#laidOver.hold(layout);
  }

  #isInstalled(path: string): boolean {
    let entry: ReturnType<Listing["get"]> = this.installed.listing;
    for (const name of path.split("/")) entry = entry instanceof Map ? entry.get(name) : undefined;
    return entry !== undefined;
  }

  /** Puts back what was installed, but for the places that the layout takes. */
  async #restore(folder: string, listing: Listing, layout: Layout, layoutFolders: Set<string>): Promise<void> {
    const isTaken = (name: string): boolean => {
      const path = `${folder}/${name}`.slice(1);
      return layoutFolders.has(path) ? !(listing.get(name) instanceof Map) : layout.has(path);
    };
    const present = new Set(readdirSync(this.folder + folder));
    for (const name of present) {
      if (!listing.has(name) && !isTaken(name)) removeFolder(`${this.folder}${folder}/${name}`);
    }
    for (const [name, entry] of listing) {
      if (isTaken(name)) continue;
      const path = `${folder}/${name}`;
      const target = this.folder + path;
      if (!present.has(name) || this.#stamps.get(path) !== stampOf(target)) {
        if (present.has(name)) removeFolder(target);
        if (entry instanceof Map) mkdirSync(target);
        else this.#copy(this.installed.folder + path, target, entry);
        this.#stamps.set(path, stampOf(target));
      }
      if (entry instanceof Map) await this.#restore(path, entry, layout, layoutFolders);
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
