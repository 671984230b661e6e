import { isUtf8 } from "node:buffer";
import { lstatSync, mkdirSync, renameSync, rmdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stringify } from "yaml";
import type { z } from "zod";
import { UserError } from "../base/errors.js";
import type { Executor } from "../exec/executor.js";
import { removeFolder } from "../exec/sandbox/scratch.js";
import { writeTree } from "../exec/write-tree.js";
import { writeFileList } from "../scenario/file-list.js";
import type { Location } from "../scenario/find.js";
import { writePatch } from "../scenario/patch.js";
import { readRepository } from "../scenario/repository.js";
import type { scenarioFileSchema } from "../scenario/schema.js";
import { readSettings } from "../scenario/settings.js";
import { shownPath } from "../scenario/user-text.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { validateFolder } from "./validate.js";

/** A scenario that is yet to be written. */
export interface ScenarioDraft {
  settings: z.input<typeof scenarioFileSchema>;
  spec: string;
  /** Trees by their folder: `repo`, `start`, `tests`, `reference`, `bugs/NAME`. */
  parts: Record<string, Tree>;
  /** The files of the folder that `settings.repo` names, where that lies outside the scenario. */
  sharedRepo?: Tree;
  /** Writes `repo` as a list of files whose contents the suite shares, and the other parts as patches. */
  compact?: boolean;
}

export interface Written {
  suite: string;
  name: string;
  path: string;
  valid: boolean;
  problems: string[];
}

/** Writes a draft into a hidden folder and validates it there. It gets its name only if it is valid, or to be kept. */
export async function writeDraft(
  draft: ScenarioDraft,
  folder: string,
  executor: Executor,
  keepInvalid = false,
): Promise<Written> {
  refuseExisting(folder);
  const hidden = join(dirname(folder), `.${basename(folder)}.partial`);
  const location = { suite: basename(dirname(folder)).normalize(), name: basename(folder).normalize(), folder: hidden };
  const firstMade = mkdirSync(dirname(folder), { recursive: true });
  removeFolder(hidden);
  mkdirSync(hidden);
  try {
    const settings = draft.compact ? { ...draft.settings, repo: "./repo.json" } : draft.settings;
    writeFileSync(join(hidden, "spec.md"), draft.spec);
    writeFileSync(join(hidden, "scenario.yaml"), stringify(settings, { lineWidth: 0 }));
    if (draft.compact) writeCompactly(draft, hidden, executor.blobs);
    else await writeFolders(draft, location, executor.blobs);
    const problems = await validateFolder(location, executor);
    const valid = problems.length === 0;
    if (valid || keepInvalid) renameSync(hidden, folder);
    return { suite: location.suite, name: location.name, path: shownPath(folder), valid, problems };
  } finally {
    removeWithEmptyParents(hidden, firstMade);
  }
}

export function refuseExisting(folder: string): void {
  if (!lstatSync(folder, { throwIfNoEntry: false })) return;
  throw new UserError(`${shownPath(folder)} already exists. Choose another name or another --out.`);
}

/** Removes a folder, and those that were made to hold it, from `firstMade` down, if they are then empty. */
export function removeWithEmptyParents(folder: string, firstMade: string | undefined): void {
  removeFolder(folder);
  try {
    for (let made = dirname(folder); firstMade && made.startsWith(firstMade); made = dirname(made)) rmdirSync(made);
  } catch {
    // It holds a scenario.
  }
}

export function pick(tree: Tree, wanted: (path: string) => boolean): Tree {
  return Object.fromEntries(Object.entries(tree).filter(([path]) => wanted(path)));
}

async function writeFolders({ parts, sharedRepo }: ScenarioDraft, location: Location, blobs: Blobs): Promise<void> {
  for (const [part, tree] of Object.entries(parts)) writeFolder(join(location.folder, part), tree, blobs);
  // A project may track files that its .gitignore matches. A copy of it would lose those, and start/ keeps them.
  const loaded = await readRepository(location, readSettings(location), blobs);
  const ignored = pick(sharedRepo ?? parts.repo ?? {}, (path) => !loaded[path] && !parts.start?.[path]);
  if (Object.keys(ignored).length > 0) writeFolder(join(location.folder, "start"), ignored, blobs);
}

function writeCompactly({ parts }: ScenarioDraft, folder: string, blobs: Blobs): void {
  const { repo = {}, ...overlays } = parts;
  writeFileList(join(folder, "repo.json"), dirname(folder), repo, blobs);
  // If the suite is committed, git must leave the line ends in its patches alone.
  writeFileSync(join(folder, ".gitattributes"), "* -text\n");
  for (const [part, tree] of Object.entries(overlays)) {
    const patch = writePatch(repo, tree, blobs);
    if (!isUtf8(patch) || patch.includes(0)) writeFolder(join(folder, part), tree, blobs);
    else if (patch.length > 0) writeFileSync(join(folder, `${part}.patch`), patch);
  }
}

function writeFolder(folder: string, tree: Tree, blobs: Blobs): void {
  mkdirSync(folder, { recursive: true });
  writeTree(folder, tree, blobs);
}
