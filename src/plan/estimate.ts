import { diffLines } from "diff";
import { UserError } from "../base/errors.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import { formatOf, isBaseline, type Job } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import { promptOf } from "../schema/scenario.js";
import type { Tree } from "../schema/tree.js";
import { listRuns, openRun } from "../store/open.js";
import { readScenario } from "../store/scenarios.js";
import { pendingJobs, type RunPlan } from "./run-plan.js";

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

const CHARACTERS_PER_TOKEN = 3.7;
/** Aider's instructions and examples, beside which comes its map of the repository. */
const INSTRUCTION_TOKENS: Record<string, number> = { raw: 100, whole: 600, udiff: 1100, diff: 2400 };
const RUNS_SEARCHED = 10;

export function estimateRun(plan: RunPlan): Estimate[] {
  const earlier = earlierRuns(plan);
  return plan.models.flatMap((model) =>
    plan.arms.flatMap((arm) => {
      const jobs = [...pendingJobs(plan, model)].filter((job) => job.arm.name === arm.name);
      if (jobs.length === 0) return [];
      const ofModel = earlier.map(({ name, recordings }) => ({
        name,
        recordings: recordings.filter(({ job }) => job.model.id === model.id),
      }));
      const basis =
        ofModel.find(({ recordings }) => recordings.some(({ job }) => job.arm.name === arm.name)) ??
        ofModel.find(({ recordings }) => recordings.length > 0);
      const sameArm = basis?.recordings.filter(({ job }) => job.arm.name === arm.name) ?? [];
      const turns =
        sameArm.length > 0
          ? sum(sameArm, ({ rounds }) => rounds.length / (rounds.at(-1)?.step ?? 1)) / sameArm.length
          : 1;
      const sizes = jobs.map((job) => sizeOf(job, plan.blobs));
      const inputTokens = Math.round(turns * sum(sizes, ({ input }) => input));
      const outputTokens = Math.round(turns * sum(sizes, ({ output }) => output));
      const rounds = (sameArm.length > 0 ? sameArm : (basis?.recordings ?? [])).flatMap(
        (recording) => recording.rounds,
      );
      const replies = turns * sum(sizes, ({ steps }) => steps);
      return {
        model: model.name,
        arm: arm.name,
        trials: jobs.length,
        inputTokens,
        outputTokens,
        cost: model.prices ? (inputTokens * model.prices.input + outputTokens * model.prices.output) / 1e6 : null,
        seconds: rounds.length > 0 ? (replies * sum(rounds, ({ ms }) => ms)) / rounds.length / 1000 : null,
        basis: basis?.name ?? null,
      };
    }),
  );
}

function earlierRuns({ folder, resumed, from }: RunPlan): Array<{ name: string; recordings: Recording[] }> {
  const references = [
    ...(resumed && folder ? [folder] : []),
    ...(from ? [from.folder] : []),
    ...listRuns().slice(0, RUNS_SEARCHED),
  ];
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

const sizes = new Map<string, { input: number; output: number; steps: number }>();

/** The tokens of a trial in which every step takes one reply, as long as the reference's. */
function sizeOf(
  { scenario: ref, prompt: name, arm, model }: Job,
  blobs: Blobs,
): { input: number; output: number; steps: number } {
  const key = JSON.stringify([ref.blob, name, arm, model.context]);
  const known = sizes.get(key);
  if (known) return known;
  const scenario = readScenario(blobs, ref.blob);
  const { documents, steps } = promptOf(scenario, name);
  const text = (tree: Tree, path: string): string => (tree[path] ? blobText(blobs, tree[path].blob) : "");
  const length = (tree: Tree, paths: string[]): number => sum(paths, (path) => text(tree, path).length);
  const format = /raw|whole|udiff/.exec(formatOf(arm) ?? "raw")?.[0] ?? "diff";
  const shared = { ...documents, ...arm.documents };
  const read = length(shared, Object.keys(shared)) + length(scenario.files, scenario.read);
  // The map shows about a fifth of the other files, up to its budget.
  const mapBudget = Math.min(4096, Math.max(1024, (model.context ?? 0) / 8));
  const map = isBaseline(arm)
    ? 0
    : Math.min(mapBudget, length(scenario.files, Object.keys(scenario.files)) / 5 / CHARACTERS_PER_TOKEN);
  const input = sum(
    steps,
    ({ message, edit }) =>
      (INSTRUCTION_TOKENS[format] ?? 0) +
      map +
      (read + message.length + length(scenario.files, edit)) / CHARACTERS_PER_TOKEN,
  );
  const written = sum(Object.keys(scenario.reference), (path) => {
    const whole = text(scenario.reference, path);
    if (format === "whole" || format === "raw") return whole.length;
    const changes = diffLines(text(scenario.files, path), whole, { maxEditLength: 2000 })?.filter(
      ({ added, removed }) => added || removed,
    );
    // Each change comes with some context and its markers.
    return changes ? sum(changes, ({ value }) => value.length + 250) : whole.length;
  });
  const size = {
    input,
    output: Math.min(100 * steps.length + written / CHARACTERS_PER_TOKEN, (model.maxTokens ?? Infinity) * steps.length),
    steps: steps.length,
  };
  sizes.set(key, size);
  return size;
}

function sum<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}
