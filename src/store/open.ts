import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import type { Recording } from "../schema/recording.js";
import type { Run } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import { folderBlobs } from "./blob-folder.js";
import { readLog } from "./log.js";
import { isRunFolder, manifestPath, readManifest } from "./manifest.js";

export const RESULTS = "results";

/** Opens a folder, a name in `results/`, or `latest`. It changes nothing and runs nothing. */
export function openRun(reference = "latest"): Run {
  const folder = findRun(reference);
  const manifest = readManifest(folder);
  const warnings: string[] = [];
  const recordings = new Map<string, Recording>();
  const trials = new Map<string, Trial>();
  for (const entry of readLog(folder, (message) => warnings.push(message))) {
    if (entry.type === "recording") {
      recordings.set(entry.id, entry.recording);
      trials.delete(entry.id);
    } else if (entry.type === "scoring") {
      const recording = recordings.get(entry.id);
      if (recording?.rounds.length === entry.scoring.rounds.length)
        trials.set(entry.id, { recording, scoring: entry.scoring });
    }
  }
  const ordered = [...trials.keys()].sort().flatMap((id) => trials.get(id) ?? []);
  return { name: basename(folder), folder, manifest, trials: ordered, blobs: folderBlobs(folder), warnings };
}

export function findRun(reference = "latest"): string {
  const folder = [reference, join(RESULTS, reference)].find(isRunFolder);
  if (folder) return resolve(folder);
  const names = listRuns();
  if (reference === "latest") {
    if (names[0]) return resolve(RESULTS, names[0]);
    throw new UserError(
      `There is no run in ${resolve(RESULTS)}. Make one with \`patchbench run\`, or name a run's folder.`,
    );
  }
  if (existsSync(reference)) throw new UserError(`${reference} is not a run's folder: it has no run.json.`);
  throw new UserError(`There is no run named ${reference}, here or in ${RESULTS}/.${didYouMean(reference, names)}`);
}

/** The names in `results/`, the one most recently started or resumed first. */
export function listRuns(): string[] {
  if (!existsSync(RESULTS)) return [];
  return readdirSync(RESULTS)
    .filter((name) => isRunFolder(join(RESULTS, name)))
    .map((name) => ({ name, time: statSync(manifestPath(join(RESULTS, name))).mtimeMs }))
    .sort((a, b) => b.time - a.time)
    .map(({ name }) => name);
}
