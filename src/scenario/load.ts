import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { packagePath } from "../base/package.js";
import { didYouMean } from "../base/suggest.js";
import type { Blobs } from "../schema/blobs.js";
import type { Scenario } from "../schema/scenario.js";
import type { Tree } from "../schema/tree.js";
import type { Location } from "./find.js";
import { loadPrompts } from "./prompts.js";
import { readFolder } from "./read-folder.js";
import { readSettings, type Settings } from "./settings.js";
import { testSettings } from "./test-settings.js";
import { shownPath } from "./user-text.js";

export const SETUP_TIMEOUT = 900;

/** Reads a scenario's folder into plain JSON and blobs. It runs none of the scenario's code. */
export async function loadScenario(location: Location, blobs: Blobs): Promise<Scenario> {
  const settings = readSettings(location);
  const part = (name: string): Promise<Tree> => readPart(join(location.folder, name), blobs);
  const files = { ...(await readRepository(location, settings, blobs)), ...(await part("start")) };
  const tests = await part("tests");
  const reference = await part("reference");
  if (Object.keys(reference).length === 0) {
    throw new UserError(
      `${shownPath(join(location.folder, "reference"))} is missing or empty. Put the solved files there.`,
    );
  }
  if (!settings.edit && !settings.prompts) {
    throw settings.problem(["edit"], `"edit" is missing. Add a line such as: edit: [${Object.keys(reference)[0]}]`);
  }
  const edit = namedFiles(settings, "edit", { ...files, ...reference });
  const setup = typeof settings.setup === "string" ? { command: settings.setup } : settings.setup;
  if (!setup) requireWorkingFolder(settings, { ...files, ...tests, ...reference });
  return {
    suite: location.suite,
    name: location.name,
    kind: settings.kind ?? "code",
    tags: settings.tags ?? [],
    tier: settings.tier,
    files,
    read: namedFiles(settings, "read", files),
    answerFile: settings.answerFile,
    prompts: await loadPrompts(location, settings, edit, blobs),
    test: testSettings(settings, tests),
    setup: setup && { command: setup.command, timeout: setup.timeout ?? SETUP_TIMEOUT },
    tests,
    reference,
    bugs: await readVariants(join(location.folder, "bugs"), blobs),
    solutions: await readVariants(join(location.folder, "solutions"), blobs),
    outOfScope: settings.outOfScope ?? [],
    rules: settings.rules ?? {},
    options: settings.options ?? {},
  };
}

async function readRepository(location: Location, settings: Settings, blobs: Blobs): Promise<Tree> {
  const { repo } = settings;
  if (repo === undefined) {
    if (existsSync(join(location.folder, "start"))) return {};
    throw settings.problem(["repo"], '"repo" is missing. Add a line such as: repo: ./repo');
  }
  const shelves = [...ancestors(location.folder), process.cwd(), packagePath()].map((folder) => join(folder, "repos"));
  const places = [settings.folderOf("repo"), location.folder, ...shelves].filter(isFolder);
  const folder = places.map((place) => resolve(place, repo)).find(isFolder);
  if (folder) return readFolder(folder, blobs);
  const hint = didYouMean(repo, places.flatMap(foldersIn));
  throw settings.problem(["repo"], `"repo" names ${repo}, which is no folder beside this file or in repos/.${hint}`);
}

/** The files that a key names, spelt as the repository spells their accents. */
function namedFiles(settings: Settings, key: "edit" | "read", tree: Tree): string[] {
  const paths = Object.keys(tree);
  const named = (settings[key] ?? []).map((written, index) => {
    const path = paths.find((each) => each.normalize() === written.normalize());
    if (path && tree[path]?.mode !== "symlink") return path;
    const fault = path
      ? "is a link. Name the file behind it."
      : `is not in the repository.${didYouMean(written, paths)}`;
    throw settings.problem([key, index], `"${key}" names ${written}, which ${fault}`);
  });
  const twice = key === "read" ? named.find((path) => settings.edit?.includes(path)) : undefined;
  if (twice) throw settings.problem([key], `${twice} is under both "edit" and "read". Keep it under one.`);
  return [...new Set(named)];
}

function requireWorkingFolder(settings: Settings, tree: Tree): void {
  const { cwd = "." } = settings.test ?? {};
  const paths = Object.keys(tree);
  if (cwd === "." || paths.some((path) => `${path}/`.startsWith(`${cwd}/`))) return;
  const hint = didYouMean(cwd, new Set(paths.map(dirname)));
  throw settings.problem(["test", "cwd"], `"test.cwd" names ${cwd}, which is no folder of the repository.${hint}`);
}

async function readVariants(folder: string, blobs: Blobs): Promise<Record<string, Tree>> {
  const variants: Record<string, Tree> = {};
  for (const name of isFolder(folder) ? foldersIn(refuseLink(folder)) : [])
    variants[name] = await readPart(join(folder, name), blobs);
  return variants;
}

function readPart(folder: string, blobs: Blobs): Promise<Tree> {
  return readFolder(refuseLink(folder), blobs);
}

function refuseLink(folder: string): string {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return folder;
  throw new UserError(`${shownPath(folder)} is a link. A scenario's folder must hold its own files.`);
}

function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...ancestors(dirname(folder))];
}

function foldersIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => isFolder(join(folder, name)))
    .sort();
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
