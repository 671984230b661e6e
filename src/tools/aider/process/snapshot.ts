import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isSafePath } from "../../../base/paths.js";
import type { ReusedFolder } from "../../../exec/reused-folder.js";
import type { Blobs } from "../../../schema/blobs.js";
import type { Changes, Tree } from "../../../schema/tree.js";

/** What git, Aider and linters keep for themselves. */
const NOT_EDITS = /^(\.git|\.aider\.tags\.cache.*|__pycache__|\.(mypy|ruff|pytest)_cache|\.eslintcache)$/;

/** Returns what gives the changes to the trial's `repo`, which now holds `files`. It reads only files that were touched. */
export function watchRepository(trial: ReusedFolder, files: Tree, blobs: Blobs): () => Changes {
  const repo = join(trial.path, "repo");
  const atStart = filesIn(repo);
  return () => {
    const now = filesIn(repo);
    const changes: Changes = {};
    for (const path of atStart) {
      if (!now.has(path)) changes[path] = null;
    }
    for (const path of now) {
      if (trial.isUntouched(`repo/${path}`) || !isSafePath(path)) continue;
      const blob = blobs.put(readFileSync(join(repo, path)));
      if (blob === files[path]?.blob) continue;
      changes[path] = files[path]?.mode === "executable" ? { blob, mode: "executable" } : { blob };
    }
    return changes;
  };
}

/** Links are never followed, and no reply can make one. */
function filesIn(root: string, prefix = "", found = new Set<string>()): Set<string> {
  for (const entry of readdirSync(`${root}/${prefix}`, { withFileTypes: true })) {
    if (NOT_EDITS.test(entry.name)) continue;
    if (entry.isDirectory()) filesIn(root, `${prefix}${entry.name}/`, found);
    else if (entry.isFile()) found.add(prefix + entry.name);
  }
  return found;
}
