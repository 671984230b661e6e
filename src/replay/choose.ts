import { UserError } from "../base/errors.js";
import { count } from "../base/plain-text.js";
import type { Run } from "../schema/run.js";
import type { ScoredRound, Trial } from "../schema/scoring.js";
import { findRun, listRuns } from "../store/find.js";
import { openRun } from "../store/open.js";
import { findTrial, selectTrials, type TrialFilters } from "../store/select.js";

/** Opens the run of `[RUN] [TRIAL ...]`. A first word that names no run is a trial of the latest. */
export function openNamed(words: readonly string[]): { run: Run; ids: string[] } {
  const [first, ...rest] = words;
  try {
    findRun(first);
  } catch (error) {
    if (!(error instanceof UserError) || first === undefined || listRuns().length === 0) throw error;
    const run = openRun();
    if (run.trials.some(({ recording }) => recording.job.id.startsWith(first))) return { run, ids: [...words] };
    throw new UserError(`${error.message}\nNor is it a trial of the latest run, ${run.name}.`);
  }
  return { run: openRun(first), ids: rest };
}

/** The trials that are named; with none named, those in which an edit failed, or `all`. */
export function chooseTrials(run: Run, ids: readonly string[], options: TrialFilters & { all?: boolean }): Trial[] {
  const matching = selectTrials(run.trials, options);
  if (ids.length > 0) return [...new Set(ids.map((id) => findTrial(matching, id)))];
  return matching.filter(({ scoring }) => options.all || scoring.rounds.some(lostAnEdit));
}

/** The index of round `number`. By default, of the first in which an edit failed, or else the first that holds code. */
export function chooseRound({ recording, scoring }: Trial, number?: number): number {
  const { rounds, job } = recording;
  if ((number ?? 1) > rounds.length)
    throw new UserError(`${job.id} has ${count(rounds.length, "round")}, so there is no round ${number ?? 1}.`);
  if (number !== undefined) return number - 1;
  const candidates = [
    scoring.rounds.findIndex(lostAnEdit),
    scoring.rounds.findIndex(({ blocks }) => blocks.length > 0),
  ];
  return candidates.find((index) => index !== -1) ?? 0;
}

function lostAnEdit({ effect }: ScoredRound): boolean {
  return effect === "misapplied" || effect === "partial" || effect === "rejected" || effect === "dropped";
}
