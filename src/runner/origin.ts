import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { cachePath } from "../base/package.js";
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
