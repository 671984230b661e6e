import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fewestDiffering } from "../analysis/statistics/significance.js";
import { UserError } from "../base/errors.js";
import { tooFewScenarios } from "../render/sections/scores.js";
import { type Blobs, memoryBlobs } from "../schema/blobs.js";
import type { Job, Model } from "../schema/job.js";
import type { Manifest, Run } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import { folderBlobs } from "../store/blob-folder.js";
import { findRun, RESULTS } from "../store/find.js";
import { isRunFolder, readManifest } from "../store/manifest.js";
import { openRun } from "../store/open.js";
import { isFinished, readTrialStates, type TrialStates } from "../store/run-log.js";
import { readScenario } from "../store/scenarios.js";
import { chooseArms } from "./choose-arms.js";
import { chooseModels } from "./choose-models.js";
import { chooseScenarios } from "./choose-scenarios.js";
import { type Config, readConfig } from "./config.js";
import { extendPlan } from "./extend.js";
import { DEFAULTS, jobsOf, type Plan } from "./plan.js";
import type { Logger, RunRequest } from "./request.js";

/** What a run would do. Making one runs nothing, calls nothing and writes nothing. */
export interface RunPlan extends Plan, Pick<Manifest, "skipped" | "selection"> {
  config: Config;
  /** In memory, over the resumed run's. */
  blobs: Blobs;
  /** Unset where the run is to get a new name. */
  folder?: string;
  resumed?: Manifest;
  from?: Run;
  standings: TrialStates;
}

export async function planRun(request: RunRequest, voice: Logger): Promise<RunPlan> {
  const config = readConfig(request.config);
  const folder = resumedFolder(request) ?? (request.out === undefined ? undefined : unusedFolder(request.out));
  const resumed = folder && isRunFolder(folder) ? readManifest(folder) : undefined;
  const from = request.from === undefined ? undefined : openRun(request.from);
  const blobs = memoryBlobs(folder && resumed ? folderBlobs(folder) : undefined);
  const { scenarios, skipped, selection, trials } = await chooseScenarios(request, blobs, resumed, from);
  const selectedModels = from?.manifest.models.filter(({ name }) =>
    trials?.some(({ recording }) => recording.job.model.name === name),
  );
  const earlier = resumed ?? from?.manifest;
  const models = chooseModels(request, config, resumed?.models ?? selectedModels ?? []);
  if (from && !resumed)
    for (const { blob } of from.manifest.arms.flatMap((arm) => Object.values(arm.documents)))
      blobs.put(from.blobs.get(blob));
  const wanted: Plan = {
    scenarios,
    models,
    arms: chooseArms({ request, config, earlier: earlier?.arms ?? [], models, blobs, voice }),
    samples: request.samples ?? resumed?.samples ?? DEFAULTS.samples,
    seed: request.seed ?? earlier?.seed ?? DEFAULTS.seed,
    testLoop: request.testLoop ?? earlier?.testLoop ?? false,
    tries: request.tries ?? earlier?.tries ?? DEFAULTS.tries,
  };
  const standings: TrialStates = folder && resumed ? readTrialStates(folder, voice.warn) : new Map();
  const plan = resumed ? extendPlan(resumed, wanted, standings, blobs) : wanted;
  checkPlan(plan, blobs, voice);
  return {
    ...plan,
    skipped,
    selection: selection ?? resumed?.selection,
    config,
    blobs,
    folder,
    resumed,
    from,
    standings,
  };
}

/** A model's trials that are still to run. */
export function* pendingJobs(draft: Plan & Pick<RunPlan, "standings">, model: Model): Generator<Job> {
  for (const job of jobsOf(draft, model)) if (!isFinished(draft.standings, job.id)) yield job;
}

/** The run that the request resumes. One that was killed before it wrote anything starts anew, from the same command. */
export function resumedFolder({ out, resume, model }: RunRequest): string | undefined {
  if (!resume) return undefined;
  const unborn = out !== undefined && model !== undefined && !isRunFolder(out) && !isRunFolder(join(RESULTS, out));
  return unborn ? undefined : findRun(out);
}

export function unusedFolder(out: string): string {
  if (isRunFolder(out))
    throw new UserError(
      `${out} already holds a run, and a run is never overwritten. Add --resume, or choose another --out.`,
    );
  const taken = ["run.json", "trials.jsonl", "report.html"].find((name) => existsSync(join(out, name)));
  if (taken) throw new UserError(`${out} already has a ${taken}. Choose another --out.`);
  return resolve(out);
}

function checkPlan({ scenarios, models, arms, samples, testLoop }: Plan, blobs: Blobs, voice: Logger): void {
  const loaded = scenarios.map(({ blob }) => readScenario(blobs, blob));
  for (const name of new Set(arms.flatMap((arm) => Object.keys(arm.documents)))) {
    const clash = loaded.find(
      ({ prompts, read }) =>
        read.includes(name) ||
        prompts.some(({ documents, steps }) => documents[name] || steps.some(({ edit }) => edit.includes(name))),
    );
    if (clash)
      throw new UserError(
        `${scenarioId(clash)} already shows a file named ${name}. Rename the document that you added.`,
      );
  }
  const untested = testLoop ? loaded.filter(({ test }) => !test.visible).map(scenarioId) : [];
  if (untested.length > 0) {
    voice.warn(
      `--test-loop does nothing where a scenario has no test.visible: ${untested.slice(0, 5).join(", ")}${untested.length > 5 ? " and others" : ""}.`,
    );
  }
  if (scenarios.length < fewestDiffering(1) && scenarios.some(({ prompts }) => prompts.length > 1))
    voice.warn(tooFewScenarios(scenarios.length));
  if (samples > 1 && models.some(({ temperature }) => temperature === 0)) {
    voice.warn(
      `At temperature 0 the ${samples} samples will be nearly alike, and say little more than one. Raise --temperature.`,
    );
  }
}
