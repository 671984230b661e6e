import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { packagePath } from "../base/package.js";
import { count } from "../base/plain-text.js";
import { didYouMean } from "../base/suggest.js";
import { isWithin } from "../exec/sandbox/programs.js";
import { findScenarios } from "../scenario/find.js";
import { loadScenario } from "../scenario/load.js";
import type { Blobs } from "../schema/blobs.js";
import type { Manifest, Run } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import type { Trial } from "../schema/scoring.js";
import { readScenario, writeScenario } from "../store/scenarios.js";
import { selectTrials } from "../store/select.js";
import type { RunRequest } from "./request.js";

type PlannedScenario = Manifest["scenarios"][number];

export interface ChosenScenarios extends Pick<Manifest, "scenarios" | "skipped" | "selection"> {
  /** With `--from`, the trials that chose them. */
  trials?: Trial[];
  /** The blobs of those that were read from patchbench's own folder of scenarios. */
  bundled?: ReadonlySet<string>;
}

interface Sources {
  /** Takes the scenarios. */
  blobs: Blobs;
  resumed?: Manifest;
  from?: Run;
  logger: Logger;
}

const DEFAULT_SUITE = "edits";

/** The scenarios that a request means, each with the prompts to run. */
export async function chooseScenarios(request: RunRequest, sources: Sources): Promise<ChosenScenarios> {
  const found = await findCandidates(request, sources);
  const { tag: tags, prompt: prompts, limit } = request;
  const promptsOf = ({ blob }: PlannedScenario): string[] =>
    readScenario(sources.blobs, blob).prompts.map(({ name }) => name);
  const tagged = keepNamed(found.scenarios, "tag", tags, (scenario) => scenario.tags);
  const kept = keepNamed(tagged, "prompt", prompts, promptsOf).slice(0, limit);
  if (!prompts) return { ...found, scenarios: kept };
  const scenarios = kept.map((each) => ({
    ...each,
    prompts: promptsOf(each).filter((name) => prompts.includes(name)),
  }));
  return { ...found, scenarios };
}

async function findCandidates(request: RunRequest, sources: Sources): Promise<ChosenScenarios> {
  const { from, resumed, blobs } = sources;
  if (from) return fromRun(request, from, blobs);
  if (request.verdict || request.cause) {
    throw new UserError("--verdict and --cause choose from an earlier run. Add --from RUN.");
  }
  const namesScenarios = Boolean(request.scenarios?.length || request.tag || request.limit);
  if (resumed && !namesScenarios) return { scenarios: resumed.scenarios, skipped: [] };
  return fromFolders(request, sources);
}

async function fromFolders(request: RunRequest, { blobs, resumed, logger }: Sources): Promise<ChosenScenarios> {
  const scenarios: PlannedScenario[] = [];
  const skipped: Manifest["skipped"] = [];
  const bundled = new Set<string>();
  for (const location of findScenarios(request.scenarios?.length ? request.scenarios : [DEFAULT_SUITE])) {
    // With no other filter, the scenarios past the limit need not even be read.
    if (!request.tag && !request.prompt && scenarios.length === request.limit) break;
    try {
      const scenario = await loadScenario(location, blobs, logger.note);
      const stored = writeScenario(scenario, blobs);
      const earlier = resumed?.scenarios.find((each) => scenarioId(each) === scenarioId(scenario));
      scenarios.push({ ...stored, prompts: earlier?.prompts ?? scenario.prompts.map(({ name }) => name) });
      if (isWithin(location.folder, packagePath("scenarios"))) bundled.add(stored.blob);
    } catch (error) {
      if (!(error instanceof UserError && request.skipInvalid)) throw error;
      skipped.push({ scenario: scenarioId(location), problems: [error.message] });
    }
  }
  return { scenarios, skipped, bundled };
}

function fromRun(request: RunRequest, run: Run, blobs: Blobs): ChosenScenarios {
  // A model that the earlier run did not have is asked about all of its trials.
  const knownModels = request.model?.filter((name) => run.manifest.models.some((model) => model.name === name));
  const trials = selectTrials(run.trials, {
    verdict: request.verdict,
    cause: request.cause,
    scenario: request.scenarios?.length ? request.scenarios : undefined,
    model: knownModels?.length ? knownModels : undefined,
  });
  const criteria = describeCriteria(request);
  if (trials.length === 0) {
    const which = criteria === "" ? "trial" : `trial with ${criteria}`;
    throw new UserError(`The run ${run.name} has no ${which}, so there is nothing to ask again.`);
  }
  const scenarios: PlannedScenario[] = [];
  for (const planned of run.manifest.scenarios) {
    const own = trials.filter(({ recording }) => scenarioId(recording.job.scenario) === scenarioId(planned));
    if (!own[0]) continue;
    const stored = writeScenario(readScenario(run.blobs, own[0].scoring.scenario), run.blobs, blobs);
    const prompts = planned.prompts.filter((name) => own.some(({ recording }) => recording.job.prompt === name));
    scenarios.push({ ...stored, prompts });
  }
  const share = `${scenarios.length} of ${count(run.manifest.scenarios.length, "scenario")} of the run ${run.name}`;
  const selection = criteria === "" ? run.manifest.selection : `${share}, selected by ${criteria}`;
  return { scenarios, skipped: [], selection, trials };
}

function describeCriteria({ verdict, cause }: RunRequest): string {
  const criteria: string[] = [];
  if (verdict) criteria.push(`the verdict ${verdict.join(" or ")}`);
  if (cause) criteria.push(`the cause ${cause.join(" or ")}`);
  return criteria.join(" and ");
}

/** Those that have one of the wanted tags or prompts. A name that none has is a mistake. */
function keepNamed(
  scenarios: PlannedScenario[],
  what: string,
  wanted: string[] | undefined,
  namesOf: (scenario: PlannedScenario) => string[],
): PlannedScenario[] {
  if (!wanted) return scenarios;
  const known = [...new Set(scenarios.flatMap(namesOf))].sort();
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, known) || ` They have: ${known.join(", ") || "none"}.`;
    throw new UserError(`None of these scenarios has the ${what} ${unknown}.${hint}`);
  }
  return scenarios.filter((scenario) => namesOf(scenario).some((name) => wanted.includes(name)));
}
