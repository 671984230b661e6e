import { isDeepStrictEqual } from "node:util";
import type { Blobs } from "../schema/blobs.js";
import type { Manifest, RunSource } from "../schema/run.js";
import { type Scenario, scenarioId } from "../schema/scenario.js";
import { treeId } from "../schema/tree.js";
import { readScenario } from "../store/scenarios.js";
import { distinct, groupBy, keyOf, pairsOf } from "./grouping.js";

/** How some runs differ in what they asked for. */
export interface RunDifferences {
  /** Scenarios whose files or tests differ. They are other tasks, and cannot be compared. */
  changed: string[];
  /** Scenarios whose prompts differ, which may be just what a comparison is there to measure. */
  reworded: string[];
  settings: string[];
}

export function runDifferences(runs: readonly RunSource[]): RunDifferences {
  const settings = pairsOf(runs).flatMap(([later, earlier]) => differingSettings(earlier.manifest, later.manifest));
  const differences: RunDifferences = { changed: [], reworded: [], settings: distinct(settings) };
  if (runs.length < 2) return differences;
  for (const [id, stored] of storedVersions(runs)) {
    if (stored.size < 2) continue;
    const versions = [...stored].map(([blob, blobs]) => readScenario(blobs, blob));
    if (differInTask(versions)) differences.changed.push(id);
    else if (differInPrompts(versions)) differences.reworded.push(id);
  }
  return differences;
}

/** For each scenario, the blobs by which its trials were scored, and where each can be read. */
function storedVersions(runs: readonly RunSource[]): Map<string, Map<string, Blobs>> {
  const versions = new Map<string, Map<string, Blobs>>();
  for (const { trials, blobs } of runs) {
    for (const { recording, scoring } of trials) {
      const id = scenarioId(recording.job.scenario);
      const known = versions.get(id) ?? new Map<string, Blobs>();
      versions.set(id, known.set(scoring.scenario, blobs));
    }
  }
  return versions;
}

function differInTask(versions: readonly Scenario[]): boolean {
  const tasks = versions.map(({ files, tests, test }) => keyOf(treeId(files), treeId(tests), test.command));
  return distinct(tasks).length > 1;
}

function differInPrompts(versions: readonly Scenario[]): boolean {
  const prompts = versions.flatMap((version) => version.prompts);
  const byName = groupBy(prompts, ({ name }) => name);
  return [...byName.values()].some((named) => named.some((prompt) => !isDeepStrictEqual(prompt, named[0])));
}

function differingSettings(a: Manifest, b: Manifest): string[] {
  return [
    ...differingFields(generalSettings(a), generalSettings(b)),
    ...differingByName(a.models, b.models),
    ...differingByName(a.arms, b.arms),
  ];
}

function generalSettings({ samples, seed, testLoop, tries, versions }: Manifest): Record<string, unknown> {
  return { samples, seed, testLoop, tries, Aider: versions.aider };
}

function differingByName(ofA: readonly { name: string }[], ofB: readonly { name: string }[]): string[] {
  return ofA.flatMap((a) => {
    const b = ofB.find(({ name }) => name === a.name);
    return b ? differingFields(a, b).map((field) => `${a.name}'s ${field}`) : [];
  });
}

/** Plain values are given with the name, as in `samples (1 and 2)`. */
function differingFields(a: Readonly<Record<string, unknown>>, b: Readonly<Record<string, unknown>>): string[] {
  return Object.keys(a)
    .filter((key) => a[key] !== undefined && b[key] !== undefined && !isDeepStrictEqual(a[key], b[key]))
    .map((key) => (typeof a[key] === "object" && a[key] !== null ? key : `${key} (${a[key]} and ${b[key]})`));
}
