import { diffLines } from "diff";
import { type Blobs, blobText } from "../schema/blobs.js";
import { formatOf, isBaseline, type Job } from "../schema/job.js";
import { promptOf, type Scenario } from "../schema/scenario.js";
import type { Tree } from "../schema/tree.js";
import { readScenario } from "../store/scenarios.js";

/** The tokens of a trial in which every step takes one reply, as long as the reference's. */
export interface TrialSize {
  input: number;
  output: number;
  steps: number;
}

const CHARACTERS_PER_TOKEN = 3.7;
/** The instructions and examples of each family of edit formats. */
const INSTRUCTION_TOKENS = { raw: 100, whole: 600, udiff: 1100, diff: 2400 };
const PROSE_TOKENS_PER_REPLY = 100;
/** The context and markers around each change. */
const CHARACTERS_PER_CHANGE = 250;

type Family = keyof typeof INSTRUCTION_TOKENS;

/** The size of each of these trials, which are of one model in one arm. */
export function trialSizes(jobs: Job[], blobs: Blobs): TrialSize[] {
  const known = new Map<string, TrialSize>();
  return jobs.map((job) => {
    const key = `${job.scenario.blob} ${job.prompt}`;
    const size = known.get(key) ?? sizeOf(job, blobs);
    known.set(key, size);
    return size;
  });
}

function sizeOf(job: Job, blobs: Blobs): TrialSize {
  const scenario = readScenario(blobs, job.scenario.blob);
  const { documents, steps } = promptOf(scenario, job.prompt);
  const tokensOf = (tree: Tree, paths = Object.keys(tree)): number =>
    sum(paths.map((path) => textOf(tree, path, blobs).length)) / CHARACTERS_PER_TOKEN;
  const family = familyOf(job);
  // Aider's map shows about a fifth of the repository, up to a budget that follows the context.
  const mapBudget = Math.min(4096, Math.max(1024, (job.model.context ?? Infinity) / 8));
  const map = family === "raw" ? 0 : Math.min(mapBudget, tokensOf(scenario.files) / 5);
  const readOnly = tokensOf({ ...documents, ...job.arm.documents }) + tokensOf(scenario.files, scenario.read);
  const perStep = INSTRUCTION_TOKENS[family] + map + readOnly;
  const input = sum(
    steps.map(({ message, edit }) => perStep + message.length / CHARACTERS_PER_TOKEN + tokensOf(scenario.files, edit)),
  );
  const output =
    PROSE_TOKENS_PER_REPLY * steps.length + referenceCharacters(scenario, family, blobs) / CHARACTERS_PER_TOKEN;
  return { input, output: Math.min(output, (job.model.maxTokens ?? Infinity) * steps.length), steps: steps.length };
}

function familyOf({ arm }: Job): Family {
  if (isBaseline(arm)) return "raw";
  return (["whole", "udiff"] as const).find((family) => formatOf(arm)?.includes(family)) ?? "diff";
}

/** The length of the reference, written in this family of formats. */
function referenceCharacters({ files, reference }: Scenario, family: Family, blobs: Blobs): number {
  const lengths = Object.keys(reference).map((path) => {
    const whole = textOf(reference, path, blobs);
    if (family === "whole" || family === "raw") return whole.length;
    const parts = diffLines(textOf(files, path, blobs), whole, { maxEditLength: 2000 });
    const changes = parts?.filter(({ added, removed }) => added || removed);
    return changes ? sum(changes.map(({ value }) => value.length + CHARACTERS_PER_CHANGE)) : whole.length;
  });
  return sum(lengths);
}

function textOf(tree: Tree, path: string, blobs: Blobs): string {
  return tree[path] ? blobText(blobs, tree[path].blob) : "";
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
