import { readFileSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { lockSync } from "proper-lockfile";
import { codeOf } from "../base/errors.js";
import { isRunning } from "../exec/sandbox/scratch.js";
import { blobId } from "../schema/blobs.js";
import { writeAtomically } from "./files.js";

/** Takes the lock at `path` and returns its release, or `undefined` if a living process has it. */
export function tryLock(path: string): (() => void) | undefined {
  const ownerFile = `${path}.owner`;
  const host = blobId(hostname()).slice(0, 16);
  // On this machine the owner's process id settles it at once. Across machines the lock's age has to.
  const [ownerHost, ownerPid] = readOwner(ownerFile);
  if (ownerHost === host && !isRunning(Number(ownerPid))) {
    for (const leftover of [ownerFile, path]) rmSync(leftover, { recursive: true, force: true });
  }
  let unlock: () => void;
  try {
    // A laptop that slept has an old lock, but has lost nothing by it.
    unlock = lockSync(path, { lockfilePath: path, realpath: false, stale: 60_000, onCompromised: () => {} });
  } catch (error) {
    if (codeOf(error) === "ELOCKED") return undefined;
    throw error;
  }
  const release = (): void => {
    process.off("exit", release);
    rmSync(ownerFile, { force: true });
    try {
      unlock();
    } catch {
      // The lock had already lapsed.
    }
  };
  // The library's own exit hook does not always run, and a lock with no owner would stand for a minute.
  process.once("exit", release);
  writeAtomically(ownerFile, `${host} ${process.pid}`);
  return release;
}

function readOwner(file: string): string[] {
  try {
    return readFileSync(file, "utf8").split(" ");
  } catch {
    return [];
  }
}
