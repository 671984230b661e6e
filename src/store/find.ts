import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import { lastRun } from "./last-run.js";
import { isRunFolder, manifestPath } from "./manifest.js";
import { isPublished } from "./published.js";

export const RESULTS = "results";

/** The folder of a run, given as a path, as a name in `results/`, or as `latest`. */
export function findRun(reference = "latest"): string {
  const folder = [reference, join(RESULTS, reference)].find(isRunFolder);
  if (folder) return resolve(folder);
  if (reference === "latest") {
    const [latest] = listRuns();
    if (latest) return latest;
    throw new UserError(
      `There is no run in ${resolve(RESULTS)} that you made, and none was started from this folder. Make one with \`patchbench run\`, or name a run's folder.`,
    );
  }
  if (existsSync(reference)) throw new UserError(`${reference} is not a run's folder: it has no run.json.`);
  const names = runsInResults().map((run) => basename(run));
  throw new UserError(`There is no run named ${reference}, here or in ${RESULTS}/.${didYouMean(reference, names)}`);
}

/** The folders of the user's own runs, the one most recently started or resumed first. */
export function listRuns(): string[] {
  const folders = new Set(runsInResults());
  const last = lastRun();
  if (last !== undefined && isRunFolder(last)) folders.add(last);
  return [...folders]
    .filter((folder) => !isPublished(folder))
    .map((folder) => ({ folder, time: statSync(manifestPath(folder)).mtimeMs }))
    .sort((a, b) => b.time - a.time)
    .map(({ folder }) => folder);
}

function runsInResults(): string[] {
  if (!existsSync(RESULTS)) return [];
  return readdirSync(RESULTS)
    .map((name) => resolve(RESULTS, name))
    .filter(isRunFolder);
}
