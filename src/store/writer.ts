import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import type { Blobs } from "../schema/blobs.js";
import type { Manifest } from "../schema/run.js";
import { folderBlobs } from "./blob-folder.js";
import { writeAtomically } from "./files.js";
import { tryLock } from "./lock.js";
import { type LogEntry, logPath } from "./log.js";
import { writeManifest } from "./manifest.js";
import { refusePublished } from "./published.js";

/** Holds a run's folder, alone, and adds to it. Every write is finished when its call returns. */
export class RunWriter {
  readonly blobs: Blobs;
  readonly #release: () => void;
  #log: number | undefined;

  constructor(readonly folder: string) {
    refusePublished(folder);
    mkdirSync(folder, { recursive: true });
    const release = tryLock(join(folder, ".lock"));
    if (!release)
      throw new UserError(`Another patchbench is writing to ${folder}. Wait for it, or choose another --out.`);
    this.#release = release;
    this.blobs = folderBlobs(folder);
    removeDrafts(folder);
    checkBlobFolders(join(folder, "blobs"));
  }

  writeManifest(manifest: Manifest): void {
    writeManifest(this.folder, manifest);
  }

  /** A file made from the run, such as its HTML report. */
  writeFile(name: string, content: string): void {
    writeAtomically(join(this.folder, name), content);
  }

  append(entry: LogEntry): void {
    this.#log ??= openLog(logPath(this.folder));
    const { size } = fstatSync(this.#log);
    try {
      writeFileSync(this.#log, `${JSON.stringify(entry)}\n`);
    } catch (error) {
      ftruncateSync(this.#log, size);
      throw error;
    }
  }

  close(): void {
    if (this.#log !== undefined) closeSync(this.#log);
    this.#log = undefined;
    this.#release();
  }
}

/** Opens the log for appending. A torn last line is cut off, unless all it lacks is its line end. */
function openLog(path: string): number {
  const file = openSync(path, constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW);
  const { size } = fstatSync(file);
  const tail = Buffer.alloc(Math.min(size, 16 * 1024 * 1024));
  readSync(file, tail, 0, tail.length, size - tail.length);
  const lastLine = tail.subarray(tail.lastIndexOf("\n") + 1);
  if (lastLine.length === 0) return file;
  try {
    JSON.parse(lastLine.toString());
  } catch {
    ftruncateSync(file, size - lastLine.length);
    return file;
  }
  writeFileSync(file, "\n");
  return file;
}

/** A killed run leaves the files that it had begun to write. */
function removeDrafts(folder: string): void {
  for (const name of readdirSync(folder)) {
    if (/\.[0-9a-f-]{36}\.draft$/.test(name)) rmSync(join(folder, name), { force: true });
  }
}

function checkBlobFolders(blobs: string): void {
  refuseLink(blobs);
  if (!existsSync(blobs)) return;
  for (const entry of readdirSync(blobs, { withFileTypes: true })) {
    const path = join(blobs, entry.name);
    refuseLink(path);
    if (entry.isDirectory()) removeDrafts(path);
  }
}

/** Through a link, a write would leave the run's folder. */
function refuseLink(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new UserError(`${path} is a symbolic link. A run's folder must hold its own files.`);
  }
}
