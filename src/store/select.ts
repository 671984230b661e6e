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
}

const NAMES = {
  model: (job: Job) => [job.model.name, job.model.id],
  arm: (job: Job) => [job.arm.name],
  prompt: (job: Job) => [job.prompt],
  scenario: (job: Job) => [scenarioId(job.scenario), job.scenario.name, job.scenario.suite],
};

/** A name that no trial has is refused, since a typing error would otherwise read as "no failures". */
export function selectTrials(trials: readonly Trial[], filters: TrialFilters): Trial[] {
  let kept = [...trials];
  for (const [key, namesOf] of Object.entries(NAMES)) {
    const wanted = filters[key as keyof typeof NAMES];
    if (!wanted) continue;
    const known = new Set(trials.flatMap(({ recording }) => namesOf(recording.job)));
    const unknown = wanted.find((name) => !known.has(name));
    if (unknown !== undefined) {
      const hint = didYouMean(unknown, known) || ` It has: ${[...known].slice(0, 12).join(", ") || "none"}.`;
      throw new UserError(`The run has no ${key} named ${unknown}.${hint}`);
    }
    kept = kept.filter(({ recording }) => namesOf(recording.job).some((name) => wanted.includes(name)));
  }
  const { verdict, cause } = filters;
  return kept.filter(({ scoring }) => {
    if (verdict && !verdict.includes(scoring.verdict)) return false;
    return !cause || causesOf(scoring).some((found) => cause.includes(found));
  });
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
