import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import type { Job } from "../schema/job.js";
import { scenarioId } from "../schema/scenario.js";
import { causesOf, type Trial } from "../schema/scoring.js";

/** A trial is kept if it has one of the values of each filter given. */
export interface TrialFilters {
  model?: string[];
  arm?: string[];
  prompt?: string[];
  scenario?: string[];
  verdict?: string[];
  cause?: string[];
  blame?: string[];
}

export function selectTrials(trials: readonly Trial[], filters: TrialFilters): Trial[] {
  const jobs = trials.map(({ recording }) => recording.job);
  return trials.filter(trialFilter(jobs, filters));
}

/** The test that the filters put to a trial. `jobs` are those of all the trials, and are read only to check names. */
export function trialFilter(jobs: Iterable<Job>, filters: TrialFilters): (trial: Trial) => boolean {
  refuseUnknownNames(jobs, filters);
  return ({ recording, scoring }) =>
    NAME_FILTERS.every((filter) => allows(filters[filter], NAMES[filter](recording.job))) &&
    allows(filters.verdict, [scoring.verdict]) &&
    allows(filters.cause, causesOf(scoring)) &&
    allows(
      filters.blame,
      scoring.rounds.flatMap((round) => round.blame ?? []),
    );
}

/** Whether the filters choose trials by how they turned out, which makes their rates no fair sample. */
export function selectsByResult({ verdict, cause, blame }: TrialFilters): boolean {
  return Boolean(verdict?.length || cause?.length || blame?.length);
}

export function findTrial(trials: readonly Trial[], idOrPrefix: string): Trial {
  const idOf = (trial: Trial): string => trial.recording.job.id;
  const exact = trials.find((trial) => idOf(trial) === idOrPrefix);
  if (exact) return exact;
  const [only, ...others] = trials.filter((trial) => idOf(trial).startsWith(idOrPrefix));
  if (!only) {
    const hint = didYouMean(idOrPrefix, trials.map(idOf)) || " `patchbench trials` lists them.";
    throw new UserError(`The run has no trial ${idOrPrefix}.${hint}`);
  }
  if (others.length === 0) return only;
  const some = [only, ...others].slice(0, 8).map(idOf).join("\n  ");
  throw new UserError(`${idOrPrefix} starts ${others.length + 1} trials' ids. Give more of one:\n  ${some}`);
}

const NAME_FILTERS = ["model", "arm", "prompt", "scenario"] as const;

/** The names by which each filter knows a job. */
const NAMES = {
  model: (job: Job) => [job.model.name, job.model.id],
  arm: (job: Job) => [job.arm.name],
  prompt: (job: Job) => [job.prompt],
  scenario: (job: Job) => [scenarioId(job.scenario), job.scenario.name, job.scenario.suite],
};

function allows(wanted: readonly string[] | undefined, values: readonly string[]): boolean {
  return wanted === undefined || values.some((value) => wanted.includes(value));
}

/** A typing error would otherwise read as "no failures". */
function refuseUnknownNames(jobs: Iterable<Job>, filters: TrialFilters): void {
  const given = NAME_FILTERS.filter((filter) => filters[filter] !== undefined);
  if (given.length === 0) return;
  const knownNames = new Map(given.map((filter) => [filter, new Set<string>()]));
  for (const job of jobs) {
    for (const [filter, known] of knownNames) {
      for (const name of NAMES[filter](job)) known.add(name);
    }
  }
  for (const [filter, known] of knownNames) {
    const unknown = filters[filter]?.find((name) => !known.has(name));
    if (unknown === undefined) continue;
    const hint = didYouMean(unknown, known) || ` It has: ${[...known].slice(0, 12).join(", ") || "none"}.`;
    throw new UserError(`The run has no ${filter} named ${unknown}.${hint}`);
  }
}
