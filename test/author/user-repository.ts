import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { writeFiles } from "../support/folders.js";

const ENV = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export async function git(cwd: string, ...args: string[]): Promise<string> {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"];
  return (await execa("git", [...identity, ...args], { cwd, env: ENV })).stdout;
}

/** Writes the files and commits all that is in the folder, which becomes a repository if it is none. */
export async function commit(
  repo: string,
  message: string,
  files: Record<string, string | Uint8Array> = {},
): Promise<void> {
  writeFiles(repo, files);
  await git(repo, "init", "--initial-branch=main");
  await git(repo, "add", "--all");
  await git(repo, "commit", "--message", message);
}

/** Differs if anything in the folder was written, `.git` included. */
export function stampsOf(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return paths.map((path) => `${path} ${lstatSync(join(folder, path)).ctimeMs}`);
}

/** A file for unittest, with a test for each of these facts about a module. */
export function unittestFile(module: string, ...facts: string[]): string {
  const tests = facts.map((fact, index) => `    def test_${index}(self):\n        self.assertTrue(${fact})\n`);
  return `import unittest\nfrom ${module} import *\n\nclass Checks(unittest.TestCase):\n${tests.join("")}`;
}
