import { DEFAULTS, jobsOf, type Plan, stockModel } from "../../plan/plan.js";
import type { GivenTrial } from "../../runner/given-trials.js";
import { type AiderArm, isScripted, type Job, type Model } from "../../schema/job.js";
import type { Attempt } from "./attempts.js";
import { attemptSource } from "./replies.js";

export type PlannedScenario = Plan["scenarios"][number];

/**
 * Aider as its benchmark runs it. Without git it sees only the files in the chat, so a reply that names another, such
 * as Cargo.toml, is still applied. Without streaming it takes no edit from a reasoning section.
 */
const AS_IN_BENCHMARK = ["--no-git", "--no-stream", "--no-suggest-shell-commands"];

/** A trial for each attempt. Attempts with the same exercise, model and format are its samples, in order. */
export function planImport(attempts: ReadonlyMap<Attempt, PlannedScenario>): { plan: Plan; trials: GivenTrial[] } {
  const models = new Map<string, Model>();
  const arms = new Map<string, AiderArm>();
  const samples = new Map<string, Attempt[]>();
  for (const [attempt, scenario] of attempts) {
    const model = recordedModel(attempt.results.model);
    models.set(model.name, model);
    const key = keyOf({ scenario, model, arm: armFor(attempt, arms) });
    samples.set(key, [...(samples.get(key) ?? []), attempt]);
  }
  const plan: Plan = {
    scenarios: [...new Set(attempts.values())],
    models: [...models.values()],
    arms: [...arms.values()],
    samples: largest([...samples.values()].map((alike) => alike.length)),
    seed: DEFAULTS.seed,
    testLoop: false,
    tries: largest([...attempts.keys()].map(({ tries }) => tries.length)),
  };
  const trials: GivenTrial[] = [];
  for (const job of plan.models.flatMap((model) => [...jobsOf(plan, model)])) {
    const attempt = samples.get(keyOf(job))?.[job.sample - 1];
    if (!attempt) continue;
    const { tests_outcomes: outcomes, commit_hash } = attempt.results;
    const imported = { source: attempt.source, outcomes, aiderCommit: commit_hash ?? undefined };
    trials.push({ job, replies: attemptSource(attempt), imported });
  }
  return { plan, trials };
}

/** Aider gets the recorded name, since its settings for a model, such as a reasoning tag, go by name. */
function recordedModel(name: string): Model {
  return { ...stockModel(isScripted({ id: name }) ? `openai/${name}` : name), name };
}

/** The arm of an attempt, which is added to `arms` if it is new. Architects with different editors are numbered. */
function armFor({ format, results }: Attempt, arms: Map<string, AiderArm>): AiderArm {
  const { model, editor_model: editor, editor_edit_format: editorFormat } = results;
  const isArchitect = format === "architect";
  const args =
    isArchitect && editorFormat ? [...AS_IN_BENCHMARK, `--editor-edit-format=${editorFormat}`] : AS_IN_BENCHMARK;
  const editorModel = isArchitect && editor && editor !== model ? recordedModel(editor) : undefined;
  const key = JSON.stringify([format, args, editorModel?.name]);
  const known = arms.get(key);
  if (known) return known;
  const earlier = [...arms.values()].filter((arm) => arm.format === format).length;
  const name = earlier === 0 ? `aider:${format}` : `aider:${format}-${earlier + 1}`;
  const arm: AiderArm = {
    name,
    tool: "aider",
    format,
    args,
    config: {},
    modelSettings: [],
    editorModel,
    documents: {},
  };
  arms.set(key, arm);
  return arm;
}

function keyOf({ scenario, model, arm }: Pick<Job, "scenario" | "model" | "arm">): string {
  return JSON.stringify([scenario.blob, model.name, arm.name]);
}

function largest(numbers: readonly number[]): number {
  return numbers.reduce((most, number) => Math.max(most, number), 0);
}
