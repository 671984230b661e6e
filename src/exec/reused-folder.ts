import { chmodSync, lstatSync, readdirSync, readFileSync, type Stats, unlinkSync } from "node:fs";
import { discardFolder } from "./sandbox/scratch.js";
import { type FileEntry, type Layout, writeLayout } from "./write-tree.js";

/** The coarsest clock of any file system. A file can be changed within one tick of it and keep its times. */
const COARSEST_TICK_MS = 2000;

/** No program can change a file and keep its ctime. */
type Stamp = Pick<Stats, "ino" | "ctimeMs" | "size" | "mode">;

interface WrittenFile {
  entry: FileEntry;
  stamp: Stamp;
  /** Its content was found right when its times were already old, so any later change must show in them. */
  settled: boolean;
}

/**
 * A folder that serves one run after another, and looks new to each. Only what differs is removed or written.
 *
 * Say it holds 5,000 files, and the last run changed `a.js` and left `out.log`. To hold the same files with a new
 * `b.js`, it looks at the times of all, removes `out.log`, and writes `a.js` and `b.js`. No link is ever followed.
 */
export class ReusedFolder {
  readonly #files = new Map<string, WrittenFile>();
  readonly #folderModes = new Map<string, number>();

  /** `isShared` tells the paths that someone else keeps in order. They are left alone, unless the layout has them too. */
  constructor(
    readonly path: string,
    private readonly isShared: (path: string) => boolean = () => false,
  ) {}

  /** Makes the folder hold this and nothing else. */
  hold(layout: Layout): void {
    const folders = foldersOf(layout);
    const missing = new Map(layout);
    chmodSync(this.path, 0o700);
    this.#removeUnwanted("", missing, folders);
    for (const path of this.#files.keys()) {
      if (missing.has(path) || !layout.has(path)) this.#files.delete(path);
    }
    writeLayout(this.path, missing);
    for (const [path, entry] of missing) {
      if (entry.kind === "file") this.#files.set(path, { entry, stamp: stampOf(this.#stats(path)), settled: false });
    }
    this.#folderModes.clear();
    for (const path of folders) this.#folderModes.set(path, this.#stats(path).mode);
  }

  /** Whether the regular file at this path is still as `hold` left it. */
  isUntouched(path: string): boolean {
    const written = this.#files.get(path);
    if (!written) return false;
    const stats = this.#stats(path);
    if (!isUnchanged(written.stamp, stats)) return false;
    if (written.settled) return true;
    const isOld = stats.ctimeMs < Date.now() - COARSEST_TICK_MS;
    const isSame = readFileSync(`${this.path}/${path}`).equals(written.entry.content());
    written.settled = isOld && isSame;
    return isSame;
  }

  /** Walks the folder. A file that can stay is taken off `missing`, and all else is removed. */
  #removeUnwanted(prefix: string, missing: Layout, folders: Set<string>): void {
    for (const found of readdirSync(`${this.path}/${prefix}`, { withFileTypes: true })) {
      const path = prefix + found.name;
      if (!missing.has(path) && !folders.has(path) && this.isShared(path)) continue;
      if (found.isDirectory() && folders.has(path) && this.#folderCanStay(path)) {
        this.#removeUnwanted(`${path}/`, missing, folders);
      } else if (found.isFile() && this.#fileCanStay(path, missing)) {
        missing.delete(path);
      } else if (found.isDirectory()) {
        discardFolder(`${this.path}/${path}`);
      } else {
        unlinkSync(`${this.path}/${path}`);
      }
    }
  }

  #folderCanStay(path: string): boolean {
    return this.#folderModes.get(path) === this.#stats(path).mode || this.isShared(path);
  }

  #fileCanStay(path: string, layout: Layout): boolean {
    const wanted = layout.get(path);
    const written = this.#files.get(path)?.entry;
    return (
      wanted?.kind === "file" && wanted.id === written?.id && wanted.mode === written.mode && this.isUntouched(path)
    );
  }

  #stats(path: string): Stats {
    return lstatSync(`${this.path}/${path}`);
  }
}

/** The layout's folders, and those on the way to its entries. */
export function foldersOf(layout: Layout): Set<string> {
  const folders = new Set<string>();
  for (const [path, { kind }] of layout) {
    let folder = kind === "folder" ? path : parentOf(path);
    while (folder !== "" && !folders.has(folder)) {
      folders.add(folder);
      folder = parentOf(folder);
    }
  }
  return folders;
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

function isUnchanged(before: Stamp, now: Stats): boolean {
  return (
    before.ino === now.ino && before.ctimeMs === now.ctimeMs && before.size === now.size && before.mode === now.mode
  );
}

function stampOf({ ino, ctimeMs, size, mode }: Stats): Stamp {
  return { ino, ctimeMs, size, mode };
}
