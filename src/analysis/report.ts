import { JSON_VERSION, type Manifest, type RunSource } from "../schema/run.js";
import type { TrialFilters } from "../store/select.js";
import { runReference } from "./command-line.js";
import { type Conclusion, conclusionOf } from "./conclusion.js";
import { failedByAll, type HardScenario } from "./failed-by-all.js";
import { distinct, groupBy } from "./grouping.js";
import { type Group, groupOf, isTrap, splitIntoGroups } from "./groups.js";
import { type Headline, headlinesOf } from "./headline.js";
import { type IdenticalOutputs, identicalOutputs } from "./identical-outputs.js";
import { type ImportAgreement, importAgreementOf } from "./import-agreement.js";
import { type GroupRemedy, remediesOf } from "./leading-remedies.js";
import { type Note, notesOn } from "./notes.js";
import { type RepairEffect, repairEffectsOf } from "./repair-effects.js";
import type { TrialRow } from "./rows.js";
import { inPlanOrder, type RunRows, readRows } from "./run-rows.js";
import { type ScoreContrast, scoreContrastsOf } from "./scores.js";
import { settingsOf } from "./settings.js";

/** All the figures of a run. It is the JSON format, and every other format is made from it. */
export interface Report {
  formatVersion: number;
  run: RunSummary;
  notes: Note[];
  groups: Group[];
  headlines: Headline[];
  conclusions: Conclusion[];
  remedies: GroupRemedy[];
  repairs: RepairEffect[];
  /** The scenarios that hold a trap for Aider on purpose. */
  traps: string[];
  imported?: ImportAgreement;
  scoreContrasts: ScoreContrast[];
  identicalOutputs: IdenticalOutputs[];
  failedByAll: HardScenario[];
  trials: TrialRow[];
}

type FromManifest = "createdAt" | "versions" | "platform" | "sandboxed" | "samples" | "tries" | "selection" | "skipped";

interface RunSummary extends Pick<Manifest, FromManifest> {
  name: string;
  scenarios: number;
  planned: number;
  finished: number;
}

/** `reference` is how the commands in the report name the run. */
export function buildReport(run: RunSource, filters: TrialFilters = {}, reference = runReference(run.folder)): Report {
  const read = readRows(run, filters);
  const { rows } = read;
  const ordered = inPlanOrder(rows, [run.manifest]);
  const rowsByGroup = splitIntoGroups(ordered);
  const groups = rowsByGroup.map((group) => groupOf(group, settingsOf(group.name, read)));
  const notes = notesOn(read);
  const selected = notes.some(({ kind }) => kind === "selection");
  return {
    formatVersion: JSON_VERSION,
    run: summaryOf(read),
    notes,
    groups,
    headlines: headlinesOf(rowsByGroup),
    conclusions: [...groupBy(ordered, (row) => row.model)].map(([model, own]) =>
      conclusionOf({ model, rows: own, manifest: run.manifest, reference, selected }),
    ),
    remedies: groups.flatMap((group) => remediesOf(group, reference, run.manifest.samples)),
    repairs: repairEffectsOf(rowsByGroup),
    traps: distinct(rows.filter(isTrap).map((row) => row.scenario)),
    imported: importAgreementOf(rows),
    scoreContrasts: scoreContrastsOf(ordered),
    identicalOutputs: identicalOutputs(rows),
    failedByAll: failedByAll(rows),
    trials: rows,
  };
}

function summaryOf({ run, planned, finished }: RunRows): RunSummary {
  const { createdAt, versions, platform, sandboxed, samples, tries, selection, skipped, scenarios } = run.manifest;
  return {
    name: run.name,
    createdAt,
    versions,
    platform,
    sandboxed,
    samples,
    tries,
    selection,
    skipped,
    scenarios: scenarios.length,
    planned,
    finished,
  };
}
