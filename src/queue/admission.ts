import { messageOf } from "../base/errors.js";
import { packageVersion } from "../base/package.js";
import { capitalized } from "../base/plain-text.js";
import type { TrialRunner } from "../runner/trial-runner.js";
import { announcementSchema, headingSchema, type RunAnnouncement, readMessage } from "./messages.js";

/** A live run, as it concerns this worker. */
export type Admission = { name: string; createdAt: string } & ({ refusal: string } | { announcement: RunAnnouncement });

/**
 * Decides whether this machine may work on a run: trials made with other versions would not compare. Gives nothing
 * where the run has no announcement just now.
 */
export async function considerRun(text: string | null, runner: TrialRunner): Promise<Admission | undefined> {
  const heading = readMessage(headingSchema, text);
  if (!heading) return undefined;
  const announcement = readMessage(announcementSchema, text);
  const version = packageVersion();
  if (!announcement || heading.patchbench !== version) {
    const refusal = `The run has patchbench ${heading.patchbench}, and the worker has ${version}. Install the same on both.`;
    return { ...heading, refusal };
  }
  const refusal = await findObstacle(announcement, runner).catch(messageOf);
  return refusal === undefined ? { ...heading, announcement } : { ...heading, refusal };
}

async function findObstacle(run: RunAnnouncement, { toolbox, executor }: TrialRunner): Promise<string | undefined> {
  if (run.needsSandbox && !executor.sandbox.confines) {
    return "The run has --sandbox required, and on the worker it is off.";
  }
  for (const [tool, version] of Object.entries(await toolbox.versions(run.arms))) {
    const wanted = run.tools[tool] ?? version;
    if (wanted === version) continue;
    return `The run has ${capitalized(tool)} ${wanted}, and the worker has ${version}. Give both the same with --${tool}.`;
  }
  return undefined;
}
