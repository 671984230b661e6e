import { dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import type { Blobs } from "../schema/blobs.js";
import type { Scenario } from "../schema/scenario.js";
import { applyChanges, type Tree } from "../schema/tree.js";
import type { Location } from "./find.js";
import { readOverlay, readOverlays, readPart } from "./parts.js";
import { loadPrompts } from "./prompts.js";
import { isFolder } from "./read-folder.js";
import { type Note, readRepository } from "./repository.js";
import { isInsideSuite, readSettings, type Settings } from "./settings.js";
import { testSettings } from "./test-settings.js";
import { shownPath } from "./user-text.js";

export const SETUP_TIMEOUT = 900;

/** Reads a scenario's folder into plain JSON and blobs. It runs none of its code. `note` hears of files left out. */
export async function loadScenario(location: Location, blobs: Blobs, note?: Note): Promise<Scenario> {
  const settings = readSettings(location);
  const at = (name: string): string => join(location.folder, name);
  const repository = await readRepository(location, settings, blobs, note);
  const files = applyChanges(repository, await readPart(at("start"), repository, blobs));
  const tests = await readOverlay(join(folderOfTests(location, settings), "tests"), files, blobs);
  const reference = await readOverlay(at("reference"), files, blobs);
  if (Object.keys(reference).length === 0) {
    throw new UserError(
      `${shownPath(at("reference"))} is missing or empty. Put the solved files there, or their diff in reference.patch.`,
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
    bugs: await readOverlays(at("bugs"), applyChanges(files, reference), blobs),
    solutions: await readOverlays(at("solutions"), files, blobs),
    outOfScope: settings.outOfScope ?? [],
    rules: settings.rules ?? {},
    options: settings.options ?? {},
  };
}

function folderOfTests({ folder }: Location, settings: Settings): string {
  if (settings.testsOf === undefined) return folder;
  const other = join(dirname(folder), settings.testsOf);
  if (isFolder(other) && isInsideSuite(other, folder)) return other;
  throw settings.problem(["testsOf"], `"testsOf" names ${settings.testsOf}, which is no scenario of this suite.`);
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
