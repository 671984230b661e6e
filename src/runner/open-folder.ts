import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { codeOf } from "../base/errors.js";
import { packageVersion } from "../base/package.js";
import { type RunPlan, unusedFolder } from "../plan/run-plan.js";
import { FORMAT_VERSION, type Manifest } from "../schema/run.js";
import { RESULTS } from "../store/find.js";
import { readScenario, writeScenario } from "../store/scenarios.js";
import { RunWriter } from "../store/writer.js";
import { ownOrigin } from "./origin.js";

/** Makes a new run's folder, and takes its lock. */
export function createFolder({ folder }: RunPlan): RunWriter {
  const writer = new RunWriter(folder ?? newFolder());
  try {
    // Another run may have been quicker to start.
    unusedFolder(writer.folder);
    return writer;
  } catch (error) {
    writer.close();
    throw error;
  }
}

/** Stores all that the plan needs, then the manifest, which is what makes the folder a run. */
export function storePlan(
  writer: RunWriter,
  draft: RunPlan,
  machine: { aider?: string; sandboxed: boolean },
): Manifest {
  const { scenarios, models, arms, samples, seed, testLoop, tries, selection, skipped, resumed, blobs } = draft;
  for (const { blob } of scenarios) {
    writeScenario(readScenario(blobs, blob), blobs, writer.blobs);
    writer.blobs.put(blobs.get(blob));
  }
  for (const { blob } of arms.flatMap((arm) => Object.values(arm.documents))) writer.blobs.put(blobs.get(blob));
  const manifest: Manifest = {
    formatVersion: FORMAT_VERSION,
    createdAt: resumed?.createdAt ?? new Date().toISOString(),
    versions: {
      patchbench: packageVersion(),
      node: process.versions.node,
      aider: machine.aider ?? resumed?.versions.aider,
    },
    platform: `${process.platform}-${process.arch}`,
    // Scenarios taken from someone else's run stay someone else's.
    origin: resumed?.origin ?? draft.from?.manifest.origin ?? ownOrigin(),
    sandboxed: machine.sandboxed && (resumed?.sandboxed ?? true),
    scenarios,
    models,
    arms,
    samples,
    seed,
    testLoop,
    tries,
    selection,
    skipped,
  };
  writer.writeManifest(manifest);
  return manifest;
}

/** Named after the local time, with a number added where that is taken. */
function newFolder(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const name = `${local.slice(0, 10)}-${local.slice(11, 19).replaceAll(":", "")}`;
  mkdirSync(RESULTS, { recursive: true });
  for (let number = 1; ; number += 1) {
    const folder = resolve(join(RESULTS, number === 1 ? name : `${name}-${number}`));
    try {
      mkdirSync(folder);
      return folder;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}
