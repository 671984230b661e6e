import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { folderWith } from "../support/folders.js";

export function git(cwd: string, args: string[], input = ""): string {
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return execaSync("git", args, { cwd, env, input }).stdout;
}

export function commitAll(folder: string): void {
  git(folder, ["add", "-A"]);
  git(folder, ["commit", "-qm", "Save"]);
}

export function repositoryWith(files: Record<string, string | Uint8Array>): string {
  const folder = folderWith(files);
  git(folder, ["init", "-q"]);
  git(folder, ["config", "user.name", "Test"]);
  git(folder, ["config", "user.email", "test@example.invalid"]);
  commitAll(folder);
  return folder;
}

/** Changes when anything in the folder is written, `.git` included. */
export function fingerprint(folder: string): string {
  const hash = createHash("sha256");
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const stats = lstatSync(join(folder, path));
    hash.update(`${path} ${stats.mtimeMs}`).update(stats.isFile() ? readFileSync(join(folder, path)) : "");
  }
  return hash.digest("hex");
}

export function block(path: string, search: string, replace: string): string {
  return `${path}\n\`\`\`\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n\`\`\`\n`;
}
