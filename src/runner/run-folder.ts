import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { codeOf, messageOf, UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { packageVersion } from "../base/package.js";
import { capitalized } from "../base/plain-text.js";
import { unusedFolder } from "../plan/run-folder.js";
import type { RunPlan } from "../plan/run-plan.js";
import { htmlReport } from "../render/html/page.js";
import type { Recording } from "../schema/recording.js";
import { FORMAT_VERSION, type Manifest, plannedTrials, type Run } from "../schema/run.js";
import type { Scoring } from "../schema/scoring.js";
import type { Verdict } from "../schema/vocabulary.js";
import { RESULTS } from "../store/find.js";
import { rememberLastRun } from "../store/last-run.js";
import { openRun } from "../store/open.js";
import { RunLog } from "../store/run-log.js";
import { copyScenario } from "../store/scenarios.js";
import { RunWriter } from "../store/writer.js";
import type { ToolVersions } from "../tools/toolbox.js";
import { ownOrigin } from "./origin.js";

/** Follows a run. */
export interface Watcher extends Logger {
  /** All is checked, and the first request is about to go. `verdicts` are those that the folder already has. */
  started(run: { folder: string; planned: number; verdicts: Map<string, Verdict> }): void;
  scored(recording: Recording, scoring: Scoring): void;
}

/** What the trials will run on. */
export interface Machines {
  tools: ToolVersions;
  sandboxed: boolean;
}

export type StorablePlan = Omit<RunPlan, "config" | "onlyBundledScenarios"> & Pick<Manifest, "imported">;

/** Makes a new run's folder, and takes its lock. With no folder given, it is named after the local time. */
export function createRunFolder(folder: string | undefined): RunWriter {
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
export function startRun(
  writer: RunWriter,
  plan: StorablePlan,
  machines: Machines,
  watcher: Watcher,
): { manifest: Manifest; log: RunLog } {
  if (plan.resumed) refuseOtherVersions(plan.resumed, machines.tools);
  for (const { blob } of plan.scenarios) copyScenario(blob, plan.blobs, writer.blobs);
  for (const arm of plan.arms) {
    for (const { blob } of Object.values(arm.documents)) writer.blobs.put(plan.blobs.get(blob));
  }
  plan.blobs.writeTo(writer.blobs);
  const manifest = manifestOf(plan, machines);
  writer.writeManifest(manifest);
  rememberLastRun(writer.folder);
  const log = new RunLog(writer, plan.states, ({ recording, scoring }) => watcher.scored(recording, scoring));
  watcher.started({ folder: writer.folder, planned: plannedTrials(manifest), verdicts: log.verdicts() });
  return { manifest, log };
}

/** Writes the page. The trials are safe by now, so a page that cannot be made must not hide their result. */
export async function finishRun(writer: RunWriter, logger: Logger): Promise<Run> {
  const run = openRun(writer.folder);
  try {
    writer.writeFile("report.html", await htmlReport(run));
  } catch (error) {
    logger.warn(`report.html could not be written: ${messageOf(error)}`);
  }
  return run;
}

function refuseOtherVersions({ versions }: Manifest, tools: ToolVersions): void {
  for (const [tool, version] of Object.entries(tools)) {
    const earlier = versions[tool] ?? version;
    if (earlier === version) continue;
    throw new UserError(
      `The run was made with ${capitalized(tool)} ${earlier}, and this is ${capitalized(tool)} ${version}. Give that one with --${tool}, or start a new run.`,
    );
  }
}

function manifestOf(plan: StorablePlan, machines: Machines): Manifest {
  const { resumed, from } = plan;
  return {
    formatVersion: FORMAT_VERSION,
    createdAt: resumed?.createdAt ?? new Date().toISOString(),
    versions: { ...resumed?.versions, ...machines.tools, patchbench: packageVersion(), node: process.versions.node },
    platform: `${process.platform}-${process.arch}`,
    // Scenarios taken from someone else's run stay someone else's.
    origin: resumed?.origin ?? from?.manifest.origin ?? ownOrigin(),
    sandboxed: machines.sandboxed && (resumed?.sandboxed ?? true),
    scenarios: plan.scenarios,
    models: plan.models,
    arms: plan.arms,
    samples: plan.samples,
    seed: plan.seed,
    testLoop: plan.testLoop,
    tries: plan.tries,
    selection: plan.selection,
    imported: plan.imported,
    skipped: plan.skipped,
  };
}

/** A number is added where the name is taken. */
function newFolder(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const name = `${local.slice(0, 10)}-${local.slice(11, 19).replaceAll(":", "")}`;
  mkdirSync(RESULTS, { recursive: true });
  for (let number = 1; ; number += 1) {
    const folder = resolve(RESULTS, number === 1 ? name : `${name}-${number}`);
    try {
      mkdirSync(folder);
      return folder;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}
