import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "../base/package.js";
import { blobId } from "../schema/blobs.js";

/**
 * `--out` can put a run anywhere, so the cache notes the last one that was started from each working folder. Another
 * project's run is never this one's `latest`: a gate would then pass or fail on the wrong figures.
 */
export function rememberLastRun(runFolder: string): void {
  try {
    mkdirSync(notesFolder(), { recursive: true });
    forgetRemovedRuns();
    writeFileSync(notePath(), runFolder);
  } catch {
    // Without a cache that can be written to, `latest` is still found among the runs in results/.
  }
}

export function lastRun(): string | undefined {
  return existsSync(notePath()) ? readFileSync(notePath(), "utf8") : undefined;
}

function forgetRemovedRuns(): void {
  for (const name of readdirSync(notesFolder())) {
    const note = join(notesFolder(), name);
    try {
      const runFolder = readFileSync(note, "utf8");
      // An empty note is one that another patchbench is just writing.
      if (runFolder !== "" && !existsSync(runFolder)) rmSync(note);
    } catch {
      // Another patchbench has removed it first.
    }
  }
}

function notePath(): string {
  return join(notesFolder(), blobId(process.cwd()));
}

function notesFolder(): string {
  return cachePath("last-runs");
}
