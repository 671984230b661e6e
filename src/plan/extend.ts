import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import { scenarioId } from "../schema/scenario.js";
import { isFinished, type TrialStates } from "../store/run-log.js";
import { readScenario } from "../store/scenarios.js";
import { jobsOf, type Plan } from "./plan.js";

/** A resumed run's plan with the wanted one added. A change to anything that has had a reply is refused. */
export function extendPlan(stored: Plan, wanted: Plan, standings: TrialStates, blobs: Blobs): Plan {
  const begun = stored.models
    .flatMap((model) => [...jobsOf(stored, model)])
    .filter(({ id }) => isFinished(standings, id) || standings.get(id)?.replies.length);
  const differences: string[] = [];
  const merge = <Item>(
    what: string,
    old: Item[],
    next: Item[],
    nameOf: (item: Item) => string,
    inJob: (job: Job) => string,
    compared: (item: Item) => unknown,
  ): Item[] => {
    const used = new Set(begun.map(inJob));
    const merged = new Map(old.map((item) => [nameOf(item), item]));
    for (const item of next) {
      const was = merged.get(nameOf(item));
      if (was && used.has(nameOf(item)))
        differences.push(
          ...differencesOf(compared(was), compared(item), "").map((each) => `${what} ${nameOf(item)}: ${each}`),
        );
      merged.set(nameOf(item), item);
    }
    return [...merged.values()];
  };
  const withEarlierPrompts = wanted.scenarios.map((scenario) => {
    const earlier = stored.scenarios.find((each) => scenarioId(each) === scenarioId(scenario))?.prompts ?? [];
    return { ...scenario, prompts: [...new Set([...earlier, ...scenario.prompts])] };
  });
  const plan: Plan = {
    ...wanted,
    scenarios: merge(
      "scenario",
      stored.scenarios,
      withEarlierPrompts,
      scenarioId,
      (job) => scenarioId(job.scenario),
      ({ blob }) => readScenario(blobs, blob),
    ),
    models: merge(
      "model",
      stored.models,
      wanted.models,
      ({ name }) => name,
      (job) => job.model.name,
      (model) => model,
    ),
    arms: merge(
      "arm",
      stored.arms,
      wanted.arms,
      ({ name }) => name,
      (job) => job.arm.name,
      (arm) => arm,
    ),
    samples: Math.max(stored.samples, wanted.samples),
  };
  const shared = ({ seed, testLoop, tries }: Plan): unknown => ({ seed, testLoop, tries });
  if (begun.length > 0) differences.push(...differencesOf(shared(stored), shared(wanted), ""));
  if (differences.length === 0) return plan;
  throw new UserError(
    `These settings would change trials that the run already has:\n  ${differences.slice(0, 10).join("\n  ")}\nResume with the earlier settings, or start a new run with another --out.`,
  );
}

/** What differs, named as flags are. Prices change no trial. */
export function differencesOf(was: unknown, now: unknown, path: string): string[] {
  if (isDeepStrictEqual(was, now) || /(^|\.)prices$/.test(path)) return [];
  if (isRecord(was) && isRecord(now)) {
    const keys = [...new Set([...Object.keys(was), ...Object.keys(now)])];
    const flagOf = (key: string): string =>
      /^[a-z]+[A-Z][a-z]+$/.test(key) ? key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`) : key;
    // Key by key, since JSON leaves out those that are `undefined`.
    const found = keys.flatMap((key) =>
      differencesOf(was[key], now[key], path ? `${path}.${flagOf(key)}` : flagOf(key)),
    );
    return "blob" in was && found.length > 0 ? [`${path} has changed`] : found;
  }
  if (Array.isArray(was) && Array.isArray(now) && was.length === now.length && was.every(isRecord)) {
    return was.flatMap((item, index) => differencesOf(item, now[index], `${path}.${item.name ?? index + 1}`));
  }
  const shown = (value: unknown): string =>
    value === undefined
      ? "not set"
      : isRecord(value) && "blob" in value
        ? "a file"
        : JSON.stringify(value).slice(0, 80);
  return [`${path} was ${shown(was)}, and is now ${shown(now)}`];
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
