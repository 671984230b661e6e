import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job, Model } from "../schema/job.js";
import type { Manifest, Run } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import { folderBlobs } from "../store/blob-folder.js";
import { readManifest } from "../store/manifest.js";
import { openRun } from "../store/open.js";
import { StagedBlobs } from "../store/staged-blobs.js";
import { endedInError, isFinished, readTrialStates, type TrialStates } from "../store/trial-states.js";
import { checkPlan } from "./check-plan.js";
import { chooseArms } from "./choose-arms.js";
import { chooseModels } from "./choose-models.js";
import { chooseScenarios } from "./choose-scenarios.js";
import { type Config, readConfig } from "./config.js";
import { extendPlan } from "./extend.js";
import { DEFAULTS, jobsOf, type Plan } from "./plan.js";
import type { RunRequest } from "./request.js";
import { resumedFolder, unusedFolder } from "./run-folder.js";

/** What a run would do. It is frozen: `amendPlan` gives another. */
export interface RunPlan extends Readonly<Plan>, Readonly<Pick<Manifest, "skipped" | "selection">> {
  readonly config: Config;
  readonly blobs: StagedBlobs;
  /** Unset where the run is to get a new name. */
  readonly folder?: string;
  readonly resumed?: Manifest;
  /** The resumed run's trials, as they stood when the plan was made. */
  readonly states: TrialStates;
  /** The run that `--from` names. */
  readonly from?: Run;
  /** Whether every scenario was just read from those that come with patchbench. */
  readonly onlyBundledScenarios: boolean;
}

/** Making a plan runs nothing, calls nothing and writes nothing. */
export async function planRun(request: RunRequest, logger: Logger): Promise<RunPlan> {
  const config = readConfig(request.config);
  const { folder, resumed, states, blobs } = openTarget(request, logger);
  const from = request.from === undefined ? undefined : openRun(request.from);
  const chosen = await chooseScenarios(request, { blobs, resumed, from, logger });
  const earlier = resumed ?? from?.manifest;
  if (from && !resumed) copyDocuments(from, blobs);
  const models = chooseModels(request, config, resumed?.models ?? modelsOf(chosen.trials ?? [], from));
  const wanted: Plan = {
    scenarios: chosen.scenarios,
    models,
    arms: chooseArms({ request, config, earlier: earlier?.arms ?? [], models, blobs, logger }),
    samples: request.samples ?? resumed?.samples ?? DEFAULTS.samples,
    seed: request.seed ?? earlier?.seed ?? DEFAULTS.seed,
    testLoop: request.testLoop ?? earlier?.testLoop ?? false,
    tries: request.tries ?? earlier?.tries ?? DEFAULTS.tries,
  };
  const plan = resumed ? extendPlan(resumed, wanted, states, blobs) : wanted;
  checkPlan(plan, blobs, logger);
  return Object.freeze({
    ...plan,
    skipped: chosen.skipped,
    selection: chosen.selection ?? resumed?.selection,
    onlyBundledScenarios: plan.scenarios.every(({ blob }) => chosen.bundled?.has(blob)),
    config,
    blobs,
    folder,
    resumed,
    states,
    from,
  });
}

export function amendPlan(plan: RunPlan, changes: Partial<Plan & Pick<Manifest, "skipped">>): RunPlan {
  return Object.freeze({ ...plan, ...changes });
}

/**
 * A model's trials that are still to run, given how the trials stand `now`. Those that an earlier command left in
 * error come last, so that a prompt that brings the server down cannot keep the others from running.
 */
export function* pendingJobs(plan: RunPlan, model: Model, now: TrialStates = plan.states): Generator<Job> {
  const failedBefore: Job[] = [];
  for (const job of jobsOf(plan, model)) {
    if (isFinished(now, job.id)) continue;
    if (endedInError(plan.states, job.id)) failedBefore.push(job);
    else yield job;
  }
  yield* failedBefore;
}

/** One pending trial for each model, scenario and arm that has any. */
export function firstPendingJobs(plan: RunPlan): Job[] {
  const jobs = new Map<string, Job>();
  for (const model of plan.models) {
    for (const job of pendingJobs(plan, model)) {
      const key = JSON.stringify([model.name, job.scenario.blob, job.arm.name]);
      if (!jobs.has(key)) jobs.set(key, job);
    }
  }
  return [...jobs.values()];
}

/** Where the run goes, and what is there already. */
function openTarget(request: RunRequest, logger: Logger): Pick<RunPlan, "folder" | "resumed" | "states" | "blobs"> {
  const folder = resumedFolder(request);
  if (folder === undefined) {
    const out = request.out === undefined ? undefined : unusedFolder(request.out);
    return { folder: out, states: new Map(), blobs: new StagedBlobs() };
  }
  const resumed = readManifest(folder);
  if (resumed.imported) {
    throw new UserError(
      `${folder} was imported, so no model can go on with it. Import it again, or ask a model its scenarios with --from.`,
    );
  }
  return { folder, resumed, states: readTrialStates(folder, logger.warn), blobs: new StagedBlobs(folderBlobs(folder)) };
}

function modelsOf(trials: Trial[], run: Run | undefined): Model[] {
  const names = new Set(trials.map(({ recording }) => recording.job.model.name));
  return run?.manifest.models.filter(({ name }) => names.has(name)) ?? [];
}

function copyDocuments(from: Run, to: Blobs): void {
  for (const arm of from.manifest.arms) {
    for (const { blob } of Object.values(arm.documents)) to.put(from.blobs.get(blob));
  }
}
