import { type BigIntStats, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isSafePath } from "../../../base/paths.js";
import type { Blobs } from "../../../schema/blobs.js";
import type { Changes, Tree } from "../../../schema/tree.js";

/** What git, Aider and linters keep for themselves. */
const NOT_EDITS = /^(\.git|\.aider\.tags\.cache.*|__pycache__|\.(mypy|ruff|pytest)_cache|\.eslintcache)$/;

/** Returns what gives the changes to a folder that now holds `files`. It reads only the files that were touched. */
export function watchFolder(folder: string, files: Tree, blobs: Blobs): () => Changes {
  const atStart = new Map([...filesIn(folder, "")].map(([path, stats]) => [path, signature(stats)]));
  return () => {
    const now = new Map(filesIn(folder, ""));
    const changes: Changes = {};
    for (const path of atStart.keys()) if (!now.has(path)) changes[path] = null;
    for (const [path, stats] of now) {
      if (atStart.get(path) === signature(stats)) continue;
      const blob = blobs.put(readFileSync(join(folder, path)));
      if (blob !== files[path]?.blob)
        changes[path] = files[path]?.mode === "executable" ? { blob, mode: "executable" } : { blob };
    }
    return changes;
  };
}

/** Links are never followed, and no reply can make one. */
function* filesIn(root: string, prefix: string): Generator<[string, BigIntStats]> {
  for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (NOT_EDITS.test(entry.name) || !isSafePath(path)) continue;
    if (entry.isDirectory()) yield* filesIn(root, `${path}/`);
    else if (entry.isFile()) yield [path, lstatSync(join(root, path), { bigint: true })];
  }
}

function signature({ size, ctimeNs, ino }: BigIntStats): string {
  return `${size} ${ctimeNs} ${ino}`;
}
