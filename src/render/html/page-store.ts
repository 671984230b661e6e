import { distinct } from "../../analysis/grouping.js";
import type { Report } from "../../analysis/report.js";
import type { TrialRow } from "../../analysis/rows.js";
import { UserError } from "../../base/errors.js";
import { isInvisible, nameCharacter } from "../../edit/characters.js";
import { type Blobs, blobText } from "../../schema/blobs.js";
import type { RunSource } from "../../schema/run.js";
import { scenarioId } from "../../schema/scenario.js";
import type { Trial } from "../../schema/scoring.js";
import { readScenario } from "../../store/scenarios.js";
import { pageTrial } from "./page-trial.js";
import { TextPool } from "./text-pool.js";

/** Trials and prompts in full, read at the first click. Each entry is JSON whose long strings point into `texts`. */
export interface PageStore {
  texts: string[];
  trials: [id: string, detail: string][];
  prompts: [scenario: string, prompts: string][];
  characterNames: Record<string, string>;
}

export interface PagePrompt {
  name: string;
  messages: string[];
  documents: { path: string; text: string }[];
}

/** Stands for what could not be read. */
export interface Problem {
  problem: string;
}

/** How much the page holds in full: trials, and characters of distinct text. They also bound the memory it takes. */
export interface DetailLimits {
  trials: number;
  characters: number;
}

export const DETAIL_LIMITS: DetailLimits = { trials: 1000, characters: 12_000_000 };

/** Prompts may take up this share of the characters. */
const PROMPTS_SHARE = 0.25;

export async function pageStore(run: RunSource, report: Report, limits: DetailLimits): Promise<PageStore> {
  const pool = new TextPool();
  const prompts: PageStore["prompts"] = [];
  const inReport = new Set(report.trials.map((row) => row.scenario));
  for (const scenario of run.manifest.scenarios
    .filter((one) => inReport.has(scenarioId(one)))
    .slice(0, limits.trials)) {
    if (pool.size > limits.characters * PROMPTS_SHARE) break;
    const read = await unlessDamaged(() => promptsOf(run.blobs, scenario.blob, scenario.prompts));
    if (Array.isArray(read)) prompts.push([scenarioId(scenario), pool.pack(read)]);
  }
  const trials: PageStore["trials"] = [];
  for (const trial of mostTelling(run, report.trials, limits.trials)) {
    if (pool.size > limits.characters) break;
    trials.push([trial.recording.job.id, pool.pack(await unlessDamaged(() => pageTrial(trial, run)))]);
  }
  return { texts: pool.texts, trials, prompts, characterNames: characterNames(pool.texts) };
}

/** Goes through the run once more, and keeps only the `most` trials that a reader is likeliest to open. */
function mostTelling(run: RunSource, rows: readonly TrialRow[], most: number): Trial[] {
  const chosen = rows.toSorted((a, b) => interestOf(b) - interestOf(a) || a.sample - b.sample).slice(0, most);
  const found = new Map<string, Trial | undefined>(chosen.map(({ id }) => [id, undefined]));
  for (const trial of run.trials) {
    if (found.has(trial.recording.job.id)) found.set(trial.recording.job.id, trial);
  }
  return [...found.values()].filter((trial) => trial !== undefined);
}

/** Lost edits come first, then other failures, passes that took a retry, errors, and plain passes. */
function interestOf({ verdict, firstVerdict, loss }: TrialRow): number {
  if (verdict === "pass") return firstVerdict === "pass" ? 0 : 2;
  if (verdict === "error") return 1;
  return loss ? 4 : 3;
}

function promptsOf(blobs: Blobs, scenario: string, names: readonly string[]): PagePrompt[] {
  return readScenario(blobs, scenario)
    .prompts.filter(({ name }) => names.includes(name))
    .map(({ name, steps, documents }) => ({
      name,
      messages: steps.map(({ message }) => message),
      documents: Object.entries(documents).map(([path, { blob }]) => ({ path, text: blobText(blobs, blob) })),
    }));
}

function characterNames(texts: readonly string[]): Record<string, string> {
  const beyondAscii = distinct(texts.flatMap((text) => distinct(text.match(/[^\n -~]/gu) ?? [])));
  return Object.fromEntries(beyondAscii.filter(isInvisible).map((character) => [character, nameCharacter(character)]));
}

/** One missing blob should cost one trial's detail, and not the report. */
async function unlessDamaged<Value>(read: () => Value | Promise<Value>): Promise<Value | Problem> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // The error's own message may name a folder of this machine.
    return { problem: "Some of this trial's files are missing from the run's folder, or damaged." };
  }
}
