import { UserError } from "../base/errors.js";
import type { RunSource } from "../schema/run.js";
import type { TrialFilters } from "../store/select.js";
import { distinct, shortList } from "./grouping.js";
import { notesOn } from "./notes.js";
import type { TrialRow } from "./rows.js";
import { runDifferences } from "./run-differences.js";
import { inPlanOrder, type RunRows, readRows } from "./run-rows.js";
import { type Settings, settingsOf } from "./settings.js";

export type RunRow = TrialRow & { run: string };

/** The trials of one or more runs that can be set side by side. */
export interface SharedTrials {
  rows: RunRow[];
  /** A name for each run. */
  names: string[];
  unfinished: { name: string; finished: number; planned: number }[];
  /** What limits the figures, and how the runs differ. */
  notes: string[];
  /** Those of the run, model, arm and prompt of the first of these trials. */
  settingsOf(rows: readonly RunRow[]): Settings | null;
}

export function sharedTrials(runs: readonly RunSource[], filters: TrialFilters): SharedTrials {
  const read = runs.map((run, index) => ({ ...readRows(run, filters, runs), name: nameOf(run, index, runs) }));
  const { changed, reworded, settings } = runDifferences(runs);
  const leftOut = new Set(changed);
  const rows = read
    .flatMap(({ rows: own, name }) => own.map((row): RunRow => ({ ...row, run: name })))
    .filter((row) => !leftOut.has(row.scenario));
  if (rows.length === 0 && leftOut.size > 0) {
    throw new UserError(
      "The runs share no scenario: the files or tests of each differ. `rescore --scenarios` scores an old run by new tests.",
    );
  }
  const notes = [
    ...read.flatMap((one) => ownNotes(one, runs.length > 1 ? `${one.name}: ` : "")),
    ...listed(
      "The runs differ in scenarios, and each contrast uses those that both sides have. Not in every run",
      notInEveryRun(read),
    ),
    ...listed("Left out, since their files or tests differ between the runs", changed),
    ...listed("The prompts' text differs between the runs in", reworded),
    ...listed("The runs differ in settings", settings),
  ];
  const manifests = runs.map((run) => run.manifest);
  return {
    rows: inPlanOrder(rows, manifests),
    names: read.map(({ name }) => name),
    unfinished: read
      .filter(({ finished, planned }) => finished < planned)
      .map(({ name, finished, planned }) => ({ name, finished, planned })),
    notes: distinct(notes),
    settingsOf([row]) {
      const source = read.find(({ name }) => name === row?.run);
      return row && source ? settingsOf(row, source) : null;
    },
  };
}

/** A run's name, or its folder where the name is taken, or its place where it is given twice. */
function nameOf(run: RunSource, index: number, runs: readonly RunSource[]): string {
  if (runs.filter(({ name }) => name === run.name).length === 1) return run.name;
  if (runs.filter(({ folder }) => folder === run.folder).length === 1) return run.folder;
  return `${run.name} (${index + 1})`;
}

function ownNotes(read: RunRows, prefix: string): string[] {
  return notesOn(read)
    .filter(({ kind }) => kind !== "filtered")
    .map(({ kind, text }) => (kind === "scripted" ? text : prefix + text));
}

function notInEveryRun(read: readonly RunRows[]): string[] {
  const scenarios = read.map(({ rows }) => new Set(rows.map((row) => row.scenario)));
  return distinct(scenarios.flatMap((own) => [...own])).filter((id) => !scenarios.every((own) => own.has(id)));
}

function listed(what: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${what}: ${shortList(items, 5)}.`] : [];
}
