import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { lstatSync, mkdtempSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf } from "../../base/errors.js";

const roots = new Map<string, string>();
const groups = new Set<number>();
let trash: string | undefined;
let watching = false;

/** A new, private, temporary folder. It goes when the process exits or, if that is killed, when the next one starts. */
export function scratchFolder(label: string, parent = tmpdir()): string {
  let root = roots.get(parent);
  if (!root) {
    clearLeftovers(parent);
    root = realpathSync(mkdtempSync(join(parent, `patchbench-${process.pid}-`)));
    roots.set(parent, root);
    cleanUpOnExit();
  }
  return mkdtempSync(join(root, label));
}

/** A folder whose path is short enough to hold a Unix socket. */
export function socketFolder(): string {
  return scratchFolder("s", Buffer.byteLength(realpathSync(tmpdir())) < 48 ? tmpdir() : "/tmp");
}

/** Removes a folder, even where the code that ran in it took away its permissions. */
export function removeFolder(path: string): void {
  const options = { recursive: true, force: true, maxRetries: 3, retryDelay: 20 };
  try {
    rmSync(path, options);
  } catch {
    execFileSync("chmod", ["-R", "u+rwx", path]);
    rmSync(path, options);
  }
}

/** Moves a folder out of the way at once, and removes it in the background. On some disks that takes milliseconds a folder. */
export function discardFolder(path: string): void {
  trash ??= scratchFolder("trash-");
  const discarded = join(trash, randomUUID());
  try {
    renameSync(path, discarded);
  } catch {
    removeFolder(path);
    return;
  }
  // What cannot be removed now goes with the rest when the process exits.
  rm(discarded, { recursive: true, force: true }).catch(() => {});
}

/** Returns what ends a process group, which also happens when this process exits. */
export function ownGroup(pid: number | undefined): () => void {
  if (pid === undefined) return () => {};
  groups.add(pid);
  cleanUpOnExit();
  return () => {
    if (groups.delete(pid)) killGroup(pid);
  };
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A killed process that nobody has waited for still takes signals.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function cleanUpOnExit(): void {
  if (watching) return;
  watching = true;
  process.on("exit", () => {
    for (const pid of groups) killGroup(pid);
    for (const root of roots.values()) removeFolder(root);
  });
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It has already ended.
  }
}

function clearLeftovers(parent: string): void {
  for (const name of readdirSync(parent)) {
    const pid = /^patchbench-(\d+)-\w{6}$/.exec(name)?.[1];
    if (!pid || isRunning(Number(pid))) continue;
    try {
      if (lstatSync(join(parent, name)).uid === process.getuid?.()) removeFolder(join(parent, name));
    } catch {
      // Another patchbench is clearing it too.
    }
  }
}
