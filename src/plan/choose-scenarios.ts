import { UserError } from "../base/errors.js";
import { count } from "../base/plain-text.js";
import { didYouMean } from "../base/suggest.js";
import { findScenarios } from "../scenario/find.js";
import { loadScenario } from "../scenario/load.js";
import type { Blobs } from "../schema/blobs.js";
import type { Manifest, Run } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import type { Trial } from "../schema/scoring.js";
import { readScenario, writeScenario } from "../store/scenarios.js";
import { selectTrials } from "../store/select.js";
import type { RunRequest } from "./request.js";

type Planned = Manifest["scenarios"][number];

export interface ChosenScenarios extends Pick<Manifest, "scenarios" | "skipped" | "selection"> {
  /** With `--from`, the trials that chose them. */
  trials?: Trial[];
}

const DEFAULT_SUITE = "edits";

/** The scenarios that a request means, stored in `blobs`, each with the prompts to run. */
export async function chooseScenarios(
  request: RunRequest,
  blobs: Blobs,
  resumed?: Manifest,
  from?: Run,
): Promise<ChosenScenarios> {
  if (!from && (request.verdict || request.cause))
    throw new UserError("--verdict and --cause choose from an earlier run. Add --from RUN.");
  const named = Boolean(request.scenarios?.length || request.tag || request.limit);
  const chosen = from
    ? fromRun(request, from, blobs)
    : resumed && !named
      ? { scenarios: resumed.scenarios, skipped: [] }
      : await fromFolders(request, blobs, resumed);
  const allPrompts = ({ blob }: Planned): string[] => readScenario(blobs, blob).prompts.map(({ name }) => name);
  const tagged = keepNamed(chosen.scenarios, "tag", request.tag, ({ tags }) => tags);
  const scenarios = keepNamed(tagged, "prompt", request.prompt, allPrompts)
    .slice(0, request.limit)
    .map((each) =>
      request.prompt ? { ...each, prompts: allPrompts(each).filter((name) => request.prompt?.includes(name)) } : each,
    );
  return { ...chosen, scenarios };
}

async function fromFolders(request: RunRequest, blobs: Blobs, resumed: Manifest | undefined): Promise<ChosenScenarios> {
  const chosen: ChosenScenarios = { scenarios: [], skipped: [] };
  const locations = findScenarios(request.scenarios?.length ? request.scenarios : [DEFAULT_SUITE]);
  for (const location of locations) {
    if (!request.tag && !request.prompt && chosen.scenarios.length === request.limit) break;
    try {
      const scenario = await loadScenario(location, blobs);
      const earlier = resumed?.scenarios.find((each) => scenarioId(each) === scenarioId(scenario));
      chosen.scenarios.push({
        ...writeScenario(scenario, blobs),
        prompts: earlier?.prompts ?? scenario.prompts.map(({ name }) => name),
      });
    } catch (error) {
      if (!(error instanceof UserError && request.skipInvalid)) throw error;
      chosen.skipped.push({ scenario: scenarioId(location), problems: [error.message] });
    }
  }
  return chosen;
}

function fromRun(request: RunRequest, run: Run, blobs: Blobs): ChosenScenarios {
  const { verdict, cause } = request;
  const ownModels = request.model?.filter((name) => run.manifest.models.some((model) => model.name === name));
  const scenario = request.scenarios?.length ? request.scenarios : undefined;
  const trials = selectTrials(run.trials, {
    verdict,
    cause,
    scenario,
    model: ownModels?.length ? ownModels : undefined,
  });
  const how = [verdict && `the verdict ${verdict.join(" or ")}`, cause && `the cause ${cause.join(" or ")}`]
    .filter(Boolean)
    .join(" and ");
  if (trials.length === 0)
    throw new UserError(`The run ${run.name} has no trial${how && ` with ${how}`}, so there is nothing to ask again.`);
  const scenarios = run.manifest.scenarios.flatMap((planned) => {
    const own = trials.filter(({ recording }) => scenarioId(recording.job.scenario) === scenarioId(planned));
    if (!own[0]) return [];
    const ref = writeScenario(readScenario(run.blobs, own[0].scoring.scenario), run.blobs, blobs);
    return {
      ...ref,
      prompts: planned.prompts.filter((name) => own.some(({ recording }) => recording.job.prompt === name)),
    };
  });
  const selection = how
    ? `${scenarios.length} of ${count(run.manifest.scenarios.length, "scenario")} of the run ${run.name}, selected by ${how}`
    : run.manifest.selection;
  return { scenarios, skipped: [], selection, trials };
}

/** Those that have one of the wanted tags or prompts. A name that none has is a mistake. */
function keepNamed(
  scenarios: Planned[],
  what: string,
  wanted: string[] | undefined,
  namesOf: (scenario: Planned) => string[],
): Planned[] {
  if (!wanted) return scenarios;
  const known = [...new Set(scenarios.flatMap(namesOf))].sort();
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown === undefined)
    return scenarios.filter((scenario) => namesOf(scenario).some((name) => wanted.includes(name)));
  throw new UserError(
    `None of these scenarios has the ${what} ${unknown}.${didYouMean(unknown, known) || ` They have: ${known.join(", ") || "none"}.`}`,
  );
}
