import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { UserError } from "../base/errors.js";
import { cachePath } from "../base/package.js";
import type { Sandbox, SandboxMode } from "../exec/sandbox/sandbox.js";
import type { Manifest } from "../schema/run.js";

/** A random id of this user's installation. Where none can be kept, every run counts as someone else's. */
export function ownOrigin(): string {
  const id = randomUUID();
  try {
    mkdirSync(cachePath(), { recursive: true });
    writeFileSync(cachePath("origin"), id, { flag: "wx" });
    return id;
  } catch {
    try {
      return readFileSync(cachePath("origin"), "utf8").trim() || id;
    } catch {
      return id;
    }
  }
}

export function isOwnRun({ origin }: Manifest): boolean {
  return origin === ownOrigin();
}

/** A run's folder holds commands. One from elsewhere runs unconfined only where the user asked for that. */
export function checkTrust(manifest: Manifest, sandbox: Sandbox, mode: SandboxMode): void {
  if (sandbox.bubblewrap || mode === "off" || isOwnRun(manifest)) return;
  throw new UserError(
    `This run was made on another machine, its commands would run on yours, and ${sandbox.problem}. Install bubblewrap or, if you trust the run, pass --sandbox off.`,
  );
}
