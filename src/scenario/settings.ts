import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { UserError } from "../base/errors.js";
import { type Location, settingsFile } from "./find.js";
import { type ScenarioFile, scenarioFileSchema } from "./schema.js";
import { readYaml } from "./yaml-file.js";

/** A scenario's settings laid over its suite's. */
export interface Settings extends ScenarioFile {
  /** The folder of the file that sets this key. */
  folderOf(key: keyof ScenarioFile): string;
  /** An error at the line that sets these keys, in whichever file that is. */
  problem(keys: [keyof ScenarioFile, ...PropertyKey[]], message: string): UserError;
}

export function readSettings({ folder }: Location): Settings {
  const own = readYaml(settingsFile(folder, "scenario") ?? folder, scenarioFileSchema);
  const defaults = own.data.defaults && join(dirname(folder), own.data.defaults);
  if (defaults && !isInsideSuite(defaults, folder)) {
    throw own.problem(["defaults"], `"defaults" names ${own.data.defaults}, which is not in the suite's folder.`);
  }
  const suitePath = defaults ?? settingsFile(dirname(folder), "suite");
  const suite = suitePath ? readYaml(suitePath, scenarioFileSchema) : undefined;
  const fileOf = (key: keyof ScenarioFile): typeof own =>
    own.data[key] === undefined && suite?.data[key] !== undefined ? suite : own;
  return {
    ...suite?.data,
    ...own.data,
    tags: [...new Set([...(suite?.data.tags ?? []), ...(own.data.tags ?? [])])],
    test: { ...suite?.data.test, ...own.data.test },
    options: { ...suite?.data.options, ...own.data.options },
    folderOf: (key) => dirname(fileOf(key).path),
    problem: (keys, message) => fileOf(keys[0]).problem(keys, message),
  };
}

/** Whether the path exists, and no link leads it out of the suite of the scenario in this folder. */
export function isInsideSuite(path: string, scenarioFolder: string): boolean {
  return existsSync(path) && realpathSync(path).startsWith(join(realpathSync(dirname(scenarioFolder)), "/"));
}
