import { lstatSync, mkdirSync, rmdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stringify } from "yaml";
import type { z } from "zod";
import { UserError } from "../base/errors.js";
import type { Executor } from "../exec/executor.js";
import { removeFolder } from "../exec/sandbox/scratch.js";
import { writeTree } from "../exec/write-tree.js";
import type { scenarioFileSchema } from "../scenario/schema.js";
import { shownPath } from "../scenario/user-text.js";
import type { Tree } from "../schema/tree.js";
import { validateFolder } from "./validate.js";

/** A scenario that is yet to be written. */
export interface Draft {
  settings: z.input<typeof scenarioFileSchema>;
  spec: string;
  /** Trees by their folder: `repo`, `start`, `tests`, `reference`, `bugs/NAME`. */
  parts: Record<string, Tree>;
}

export interface Written {
  suite: string;
  name: string;
  path: string;
  valid: boolean;
  problems: string[];
}

/** Writes a draft into a new folder and validates it there. One that is not valid is taken away again, unless kept. */
export async function writeDraft(draft: Draft, folder: string, executor: Executor, keep = false): Promise<Written> {
  refuseExisting(folder);
  const firstMade = mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder);
  const location = { suite: basename(dirname(folder)).normalize(), name: basename(folder).normalize(), folder };
  let stays = false;
  try {
    for (const [part, tree] of Object.entries(draft.parts)) {
      mkdirSync(join(folder, part), { recursive: true });
      writeTree(join(folder, part), tree, executor.blobs);
    }
    writeFileSync(join(folder, "spec.md"), draft.spec);
    writeFileSync(join(folder, "scenario.yaml"), stringify(draft.settings, { lineWidth: 0 }));
    const problems = await validateFolder(location, executor);
    const valid = problems.length === 0;
    stays = valid || keep;
    return { suite: location.suite, name: location.name, path: shownPath(folder), valid, problems };
  } finally {
    if (!stays) takeBack(folder, firstMade);
  }
}

export function refuseExisting(folder: string): void {
  if (!lstatSync(folder, { throwIfNoEntry: false })) return;
  throw new UserError(`${shownPath(folder)} already exists. Choose another name or another --out.`);
}

/** Removes a folder, and the empty ones that were made to hold it. */
export function takeBack(folder: string, firstMade: string | undefined): void {
  removeFolder(folder);
  try {
    for (let made = dirname(folder); firstMade && made.startsWith(firstMade); made = dirname(made)) rmdirSync(made);
  } catch {
    // Another scenario has been written there since.
  }
}

export function pick(tree: Tree, wanted: (path: string) => boolean): Tree {
  return Object.fromEntries(Object.entries(tree).filter(([path]) => wanted(path)));
}
