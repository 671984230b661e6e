import { UserError } from "../base/errors.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import { scenarioId } from "../schema/scenario.js";
import { readScenario } from "../store/scenarios.js";
import { isFinished, type TrialStates } from "../store/trial-states.js";
import { differencesOf } from "./differences.js";
import { jobsOf, type Plan } from "./plan.js";

/** A resumed run's plan with the wanted one added. A change to anything that has had a reply is refused. */
export function extendPlan(stored: Plan, wanted: Plan, states: TrialStates, blobs: Blobs): Plan {
  const withEarlierPrompts = wanted.scenarios.map((scenario) => {
    const earlier = stored.scenarios.find((each) => scenarioId(each) === scenarioId(scenario))?.prompts ?? [];
    return { ...scenario, prompts: [...new Set([...earlier, ...scenario.prompts])] };
  });
  const extended: Plan = {
    ...wanted,
    scenarios: merge(stored.scenarios, withEarlierPrompts, scenarioId),
    models: merge(stored.models, wanted.models, ({ name }) => name),
    arms: merge(stored.arms, wanted.arms, ({ name }) => name),
    samples: Math.max(stored.samples, wanted.samples),
  };
  const begun = stored.models
    .flatMap((model) => [...jobsOf(stored, model)])
    .filter(({ id }) => isFinished(states, id) || states.get(id)?.replies.length);
  const changes = changesTo(begun, stored, extended, blobs);
  if (changes.length === 0) return extended;
  throw new UserError(
    `These settings would change trials that the run already has:\n  ${changes.slice(0, 10).join("\n  ")}\nResume with the earlier settings, or start a new run with another --out.`,
  );
}

/** A new item takes the place of an old one with its name. */
function merge<Item>(old: Item[], added: Item[], nameOf: (item: Item) => string): Item[] {
  return [...new Map([...old, ...added].map((item) => [nameOf(item), item])).values()];
}

/** What the extended plan would change of the trials that have begun, a sentence each. */
function changesTo(begun: Job[], stored: Plan, extended: Plan, blobs: Blobs): string[] {
  if (begun.length === 0) return [];
  const changes: string[] = [];
  const compare = (subject: string, was: unknown, now: unknown): void => {
    for (const difference of differencesOf(was, now)) changes.push(`${subject}: ${difference}`);
  };
  for (const [id, blob] of new Map(begun.map(({ scenario }) => [scenarioId(scenario), scenario.blob]))) {
    const now = extended.scenarios.find((scenario) => scenarioId(scenario) === id)?.blob ?? blob;
    compare(`scenario ${id}`, readScenario(blobs, blob), readScenario(blobs, now));
  }
  for (const model of new Set(begun.map((job) => job.model))) {
    const now = extended.models.find(({ name }) => name === model.name);
    compare(`model ${model.name}`, model, now);
  }
  for (const arm of new Set(begun.map((job) => job.arm))) {
    const now = extended.arms.find(({ name }) => name === arm.name);
    compare(`arm ${arm.name}`, arm, now);
  }
  const shared = ({ seed, testLoop, tries }: Plan): unknown => ({ seed, testLoop, tries });
  return [...changes, ...differencesOf(shared(stored), shared(extended))];
}
