import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { packagePath } from "../base/package.js";
import { didYouMean } from "../base/suggest.js";
import { scenarioId } from "../schema/scenario.js";
import { shownPath } from "./user-text.js";

/** Where a scenario is. Its suite is the folder around it. */
export interface Location {
  suite: string;
  name: string;
  folder: string;
}

/** The scenarios that these suites, names and paths mean. With none given, all of `./scenarios` and the bundled ones. */
export function findScenarios(references: readonly string[]): Location[] {
  const found = new Map<string, Location>();
  for (const location of references.length === 0 ? knownScenarios() : references.flatMap(findOne)) {
    const other = found.get(scenarioId(location));
    if (other && other.folder !== location.folder) {
      throw new UserError(
        `${shownPath(other.folder)} and ${shownPath(location.folder)} are both ${scenarioId(location)}. Rename one.`,
      );
    }
    found.set(scenarioId(location), location);
  }
  return [...found.values()];
}

/** The folder's `NAME.yaml` or `NAME.yml`. */
export function settingsFile(folder: string, name: string): string | undefined {
  const [file, twin] = [`${name}.yaml`, `${name}.yml`]
    .map((each) => join(folder, each))
    .filter((each) => existsSync(each));
  if (twin) throw new UserError(`${shownPath(folder)} has both ${name}.yaml and ${name}.yml. Remove one.`);
  return file;
}

function findOne(reference: string): Location[] {
  const path = resolve(reference);
  const there = /(^|\/)(scenario|suite)\.ya?ml$/.test(path) && existsSync(path) ? dirname(path) : path;
  const byPath = scenariosIn(there, 2);
  if (byPath.length > 0) return byPath;
  const known = knownScenarios();
  const bySuite = known.filter((location) => [location.suite, scenarioId(location)].includes(reference));
  if (bySuite.length > 0) return bySuite;
  const byName = known.filter((location) => location.name === reference);
  if (byName.length === 1) return byName;
  if (byName.length > 1)
    throw new UserError(`${reference} is in several suites. Give one of ${byName.map(scenarioId).join(", ")}.`);
  if (existsSync(path)) throw new UserError(`There is no scenario.yaml in ${reference}, or in the folders inside it.`);
  const names = known.flatMap((location) => [location.suite, location.name, scenarioId(location)]);
  const hint = didYouMean(reference, names) || " `patchbench scenarios list` shows them.";
  throw new UserError(`There is no suite, scenario or folder named ${reference}.${hint}`);
}

/** A scenario in `./scenarios` takes the place of a bundled one of the same name. */
function knownScenarios(): Location[] {
  const all = [packagePath("scenarios"), resolve("scenarios")].flatMap((folder) => scenariosIn(folder, 2));
  return [...new Map(all.map((location) => [scenarioId(location), location])).values()];
}

function scenariosIn(folder: string, depth: number): Location[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  const names = readdirSync(folder).sort();
  if (names.some((name) => /^scenario\.ya?ml$/.test(name))) {
    return [{ suite: basename(dirname(folder)).normalize(), name: basename(folder).normalize(), folder }];
  }
  const inner = depth === 0 ? [] : names.filter((name) => !name.startsWith(".") && name !== "node_modules");
  return inner.flatMap((name) => scenariosIn(join(folder, name), depth - 1));
}
