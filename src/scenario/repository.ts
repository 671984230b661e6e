import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { packagePath } from "../base/package.js";
import { didYouMean } from "../base/suggest.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { readFileList } from "./file-list.js";
import type { Location } from "./find.js";
import { leftOutNote, listProjectFiles } from "./project-files.js";
import { isFolder, readFiles } from "./read-folder.js";
import type { Settings } from "./settings.js";

export type Note = (message: string) => void;

/** What each listener has been told. Many scenarios may name one folder, and once is enough. */
const told = new WeakMap<Note, Set<string>>();

/** The files that a scenario's `repo` names. */
export async function readRepository(location: Location, settings: Settings, blobs: Blobs, note?: Note): Promise<Tree> {
  if (settings.repo === undefined) {
    if (["start", "start.patch"].some((name) => existsSync(join(location.folder, name)))) return {};
    throw settings.problem(["repo"], '"repo" is missing. Add a line such as: repo: ./repo');
  }
  const path = findRepository(settings.repo, location, settings);
  if (!isFolder(path)) return readFileList(path, dirname(location.folder), blobs);
  const { paths, leftOut } = await listProjectFiles(path, { withNewFiles: isScenarioMaterial(path, location) });
  if (leftOut > 0 && note) tellOnce(note, leftOutNote(path, leftOut));
  return readFiles(path, paths, blobs);
}

function findRepository(repo: string, location: Location, settings: Settings): string {
  const shared = [...ancestors(location.folder), process.cwd(), packagePath()].map((folder) => join(folder, "repos"));
  const places = [settings.folderOf("repo"), location.folder, ...shared].filter(isFolder);
  const fits = repo.endsWith(".json") ? existsSync : isFolder;
  const found = places.map((place) => resolve(place, repo)).find((path) => fits(path));
  if (found) return found;
  const folders = places.flatMap((place) => readdirSync(place).filter((name) => isFolder(join(place, name))));
  const hint = didYouMean(repo, folders);
  throw settings.problem(["repo"], `"repo" names ${repo}, which is no folder beside this file or in repos/.${hint}`);
}

/** A folder that was made for scenarios, where a new file is meant to count, as against someone's working copy. */
function isScenarioMaterial(folder: string, location: Location): boolean {
  if (existsSync(join(folder, ".git"))) return false;
  return folder.startsWith(join(location.folder, "/")) || basename(dirname(folder)) === "repos";
}

function tellOnce(note: Note, message: string): void {
  const messages = told.get(note) ?? new Set();
  if (!messages.has(message)) note(message);
  told.set(note, messages.add(message));
}

function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...ancestors(dirname(folder))];
}
