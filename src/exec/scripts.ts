import { type Blobs, blobText } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { filesNamedBy } from "./setup/manifests.js";

const SCRIPT = /(^|\/)((GNU)?[Mm]akefile|[Jj]ustfile|package\.json|tox\.ini|[^/]*\.(sh|bash|mk))$/;
const STARTS_PROGRAM = /^#!|spawn|exec|subprocess|popen|system\(|Command/;

/** The code that may name programs for a command: the repository's scripts, and the lines of tests that start one. */
export function scriptsOf(command: string, files: Tree, tests: Tree, blobs: Blobs): string {
  const all = { ...files, ...tests };
  const scripts = Object.entries(all).flatMap(([path, { blob, mode }]) =>
    SCRIPT.test(path) || mode === "executable" ? blobText(blobs, blob) : [],
  );
  const calls = Object.values({ ...filesNamedBy(command, all), ...tests }).flatMap(({ blob }) =>
    blobText(blobs, blob)
      .split("\n")
      .filter((line) => STARTS_PROGRAM.test(line)),
  );
  return [command, ...scripts, ...calls].join("\n");
}
