import { UserError } from "../base/errors.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import { type Scenario, type ScenarioRef, scenarioSchema } from "../schema/scenario.js";
import type { Tree } from "../schema/tree.js";

const opened = new WeakMap<Blobs, Map<string, Scenario>>();

/** A stored scenario. Asking again gives the same object. */
export function readScenario(blobs: Blobs, id: string): Scenario {
  const known = opened.get(blobs) ?? new Map<string, Scenario>();
  opened.set(blobs, known);
  const scenario = known.get(id) ?? parseScenario(blobText(blobs, id), id);
  known.set(id, scenario);
  return scenario;
}

/** Stores a scenario, and copies its files to `to` where they are elsewhere. */
export function writeScenario(scenario: Scenario, from: Blobs, to: Blobs = from): ScenarioRef {
  if (from !== to) for (const id of scenarioBlobs(scenario)) to.put(from.get(id));
  const { suite, name, kind, tags, tier } = scenario;
  return { suite, name, kind, tags, tier, blob: to.put(JSON.stringify(scenario)) };
}

/** Copies a stored scenario with its files. It keeps its id, which writing it anew might change. */
export function copyScenario(id: string, from: Blobs, to: Blobs): void {
  for (const file of scenarioBlobs(readScenario(from, id))) to.put(from.get(file));
  to.put(from.get(id));
}

/** The ids of all the files that a scenario holds. */
export function scenarioBlobs(scenario: Scenario): Set<string> {
  const trees: Tree[] = [
    scenario.files,
    scenario.tests,
    scenario.reference,
    ...Object.values(scenario.bugs),
    ...Object.values(scenario.solutions),
    ...scenario.prompts.flatMap(({ documents, steps }) => [documents, ...steps.map((step) => step.check?.files ?? {})]),
  ];
  return new Set(trees.flatMap((tree) => Object.values(tree).map((entry) => entry.blob)));
}

function parseScenario(text: string, id: string): Scenario {
  try {
    return scenarioSchema.parse(JSON.parse(text));
  } catch {
    throw new UserError(`The run's blob ${id} is not a valid scenario, or names a path outside its folder.`);
  }
}
