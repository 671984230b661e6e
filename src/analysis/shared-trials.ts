import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors.js";
import type { Manifest, Run } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import { treeId } from "../schema/tree.js";
import { readScenario } from "../store/scenarios.js";
import { selectTrials, type TrialFilters } from "../store/select.js";
import { shortList } from "./figures.js";
import { distinct, groupBy, keyOf, pairsOf } from "./grouping.js";
import { notesOn } from "./notes.js";
import { inPlanOrder, type TrialRow, trialRow } from "./rows.js";

export type RunRow = TrialRow & { run: string };

/** The trials of several runs that can be set side by side, a name for each run, and warnings of how they differ. */
export function sharedTrials(
  runs: readonly Run[],
  filters: TrialFilters,
): { rows: RunRow[]; names: string[]; notes: string[] } {
  const names = namesOf(runs);
  const kept = new Set(
    selectTrials(
      runs.flatMap((run) => run.trials),
      filters,
    ),
  );
  const { changed, reworded } = changedScenarios(runs);
  const notes: string[] = [];
  const perRun = runs.map((run, at) => {
    const rows = run.trials
      .filter((trial) => kept.has(trial))
      .map((trial): RunRow => ({ ...trialRow(trial), run: names[at] ?? "" }));
    const own = notesOn(run, rows, filters).filter(({ kind }) => kind !== "filtered");
    notes.push(
      ...own.map(({ kind, text }) => (runs.length > 1 && kind !== "scripted" ? `${names[at]}: ${text}` : text)),
    );
    return rows;
  });
  const scenarios = perRun.map((rows) => new Set(rows.map((row) => row.scenario)));
  const unshared = distinct(scenarios.flatMap((own) => [...own])).filter(
    (id) => !scenarios.every((own) => own.has(id)),
  );
  const listed = (what: string, ids: readonly string[]): string[] =>
    ids.length > 0 ? [`${what}: ${shortList(ids, 5)}.`] : [];
  notes.push(
    ...listed(
      "The runs differ in scenarios, and each contrast uses those that both sides have. Not in every run",
      unshared,
    ),
    ...listed("Left out, since their files or tests differ between the runs", changed),
    ...listed("The prompts' text differs between the runs in", reworded),
    ...listed(
      "The runs differ in settings",
      distinct(pairsOf(runs).flatMap(([b, a]) => differingSettings(a.manifest, b.manifest))),
    ),
  );
  const leftOut = new Set(changed);
  const rows = perRun.flat().filter((row) => !leftOut.has(row.scenario));
  if (rows.length === 0 && leftOut.size > 0) {
    throw new UserError(
      "The runs share no scenario: the files or tests of each differ. `rescore --scenarios` scores an old run by new tests.",
    );
  }
  return {
    rows: inPlanOrder(
      rows,
      runs.map((run) => run.manifest),
    ),
    names,
    notes: distinct(notes),
  };
}

/** A run's name, or its folder where the name is taken, and its place too where it is given twice. */
function namesOf(runs: readonly Run[]): string[] {
  const isOnly = (run: Run, field: "name" | "folder"): boolean =>
    runs.filter((other) => other[field] === run[field]).length === 1;
  return runs.map((run, at) =>
    isOnly(run, "name") ? run.name : isOnly(run, "folder") ? run.folder : `${run.name} (${at + 1})`,
  );
}

/** Other files or tests make another task. Other wording is what a comparison of runs may be there to measure. */
function changedScenarios(runs: readonly Run[]): { changed: string[]; reworded: string[] } {
  const result = { changed: [] as string[], reworded: [] as string[] };
  if (runs.length < 2) return result;
  const scored = runs.flatMap(({ trials, blobs }) =>
    trials.map(({ recording, scoring }) => ({ id: scenarioId(recording.job.scenario), blob: scoring.scenario, blobs })),
  );
  for (const [id, uses] of groupBy(scored, (use) => use.id)) {
    const holders = new Map(uses.map(({ blob, blobs }) => [blob, blobs]));
    if (holders.size < 2) continue;
    const versions = [...holders].map(([blob, blobs]) => readScenario(blobs, blob));
    const tasks = versions.map(({ files, tests, test }) => keyOf(treeId(files), treeId(tests), test.command));
    const prompts = groupBy(
      versions.flatMap((version) => version.prompts),
      ({ name }) => name,
    );
    if (distinct(tasks).length > 1) result.changed.push(id);
    else if ([...prompts.values()].some((same) => same.some((one) => !isDeepStrictEqual(one, same[0]))))
      result.reworded.push(id);
  }
  return result;
}

function differingSettings(a: Manifest, b: Manifest): string[] {
  const general = ({ samples, seed, testLoop, tries, versions }: Manifest) => ({
    samples,
    seed,
    testLoop,
    tries,
    Aider: versions.aider,
  });
  const named = (ofA: readonly { name: string }[], ofB: readonly { name: string }[]): string[] =>
    ofA.flatMap((one) =>
      differingFields(one, ofB.find(({ name }) => name === one.name) ?? one).map((field) => `${one.name}'s ${field}`),
    );
  return [...differingFields(general(a), general(b)), ...named(a.models, b.models), ...named(a.arms, b.arms)];
}

function differingFields(a: Readonly<Record<string, unknown>>, b: Readonly<Record<string, unknown>>): string[] {
  return Object.keys(a)
    .filter((key) => a[key] !== undefined && b[key] !== undefined && !isDeepStrictEqual(a[key], b[key]))
    .map((key) => (typeof a[key] === "object" && a[key] !== null ? key : `${key} (${a[key]} and ${b[key]})`));
}
