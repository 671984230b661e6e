import { UserError } from "../base/errors.js";
import type { Model } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import { listRuns, openRun } from "../store/open.js";
import { pendingJobs, type RunPlan } from "./run-plan.js";
import { type TrialSize, trialSizes } from "./trial-size.js";

/** What one model's pending trials in one arm are likely to take. */
export interface Estimate {
  model: string;
  arm: string;
  trials: number;
  inputTokens: number;
  outputTokens: number;
  /** US dollars, where prices are known. */
  cost: number | null;
  /** Of waiting for the model, one request at a time, where an earlier run gives a basis. */
  seconds: number | null;
  /** The earlier run from which retries and speed are taken. Without one, each step is one reply. */
  basis: string | null;
}

interface EarlierRun {
  name: string;
  recordings: Recording[];
}

const RUNS_SEARCHED = 10;

/** One estimate for each model and arm that has trials to run. */
export function estimateRun(plan: RunPlan): Estimate[] {
  const earlier = earlierRuns(plan);
  return plan.models.flatMap((model) => {
    const ofModel = earlier.map(({ name, recordings }) => ({
      name,
      recordings: recordings.filter(({ job }) => job.model.id === model.id),
    }));
    const pending = [...pendingJobs(plan, model)];
    return plan.arms.flatMap((arm) => {
      const jobs = pending.filter((job) => job.arm.name === arm.name);
      return jobs.length > 0 ? estimateArm(model, arm.name, trialSizes(jobs, plan.blobs), ofModel) : [];
    });
  });
}

/** The basis is the latest run with this arm, or else with any. Only the same arm tells how often a step is retried. */
function estimateArm(model: Model, arm: string, sizes: TrialSize[], earlier: EarlierRun[]): Estimate {
  const inArm = ({ job }: Recording): boolean => job.arm.name === arm;
  const basis =
    earlier.find(({ recordings }) => recordings.some(inArm)) ?? earlier.find(({ recordings }) => recordings.length > 0);
  const sameArm = basis?.recordings.filter(inArm) ?? [];
  const repliesPerStep = mean(sameArm.map(({ rounds }) => rounds.length / (rounds.at(-1)?.step ?? 1))) ?? 1;
  const timed = sameArm.length > 0 ? sameArm : (basis?.recordings ?? []);
  const msPerReply = mean(timed.flatMap(({ rounds }) => rounds.map(({ ms }) => ms)));
  const total = (field: keyof TrialSize): number => repliesPerStep * sizes.reduce((sum, size) => sum + size[field], 0);
  const inputTokens = Math.round(total("input"));
  const outputTokens = Math.round(total("output"));
  const { prices } = model;
  return {
    model: model.name,
    arm,
    trials: sizes.length,
    inputTokens,
    outputTokens,
    cost: prices ? (inputTokens * prices.input + outputTokens * prices.output) / 1e6 : null,
    seconds: msPerReply === undefined ? null : (total("steps") * msPerReply) / 1000,
    basis: basis?.name ?? null,
  };
}

function earlierRuns({ folder, resumed, from }: RunPlan): EarlierRun[] {
  const references = listRuns().slice(0, RUNS_SEARCHED);
  if (from) references.unshift(from.folder);
  if (resumed && folder) references.unshift(folder);
  return references.flatMap((reference) => {
    try {
      const { name, trials } = openRun(reference);
      return { name, recordings: trials.flatMap(({ recording }) => (recording.error ? [] : recording)) };
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

function mean(values: number[]): number | undefined {
  return values.length > 0 ? values.reduce((sum, value) => sum + value, 0) / values.length : undefined;
}
