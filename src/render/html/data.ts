import { modelLabel } from "../../analysis/figures.js";
import { distinct, groupBy, keyOf } from "../../analysis/grouping.js";
import type { Report } from "../../analysis/report.js";
import type { TrialRow } from "../../analysis/rows.js";
import { UserError } from "../../base/errors.js";
import { isInvisible, nameCharacter } from "../../edit/characters.js";
import { blobText } from "../../schema/blobs.js";
import type { Run } from "../../schema/run.js";
import { scenarioId } from "../../schema/scenario.js";
import { causesOf } from "../../schema/scoring.js";
import { VERDICTS, type Verdict } from "../../schema/vocabulary.js";
import { readScenario } from "../../store/scenarios.js";
import { MARKS } from "./marks.js";
import { pageTrial } from "./page-trial.js";
import { TextPool } from "./text-pool.js";

/** How much the page holds in full: trials, and characters of distinct text. */
export interface DetailLimits {
  trials: number;
  characters: number;
}

export const DETAIL_LIMITS: DetailLimits = { trials: 1000, characters: 12_000_000 };

/** What the grid needs. It is read when the page opens. */
export interface PageIndex {
  run: string;
  verdicts: Record<string, string>;
  marks: Record<string, string>;
  groups: { model: string; arm: string; prompt: string }[];
  scenarios: { id: string; tags: string[] }[];
  trials: { id: string; scenario: number; group: number; sample: number; verdict: Verdict; causes: string[] }[];
  /** How many trials are held in full, and the scenarios whose prompts are. */
  detailed: number;
  prompted: string[];
}

/** The rest, read at the first click. Each entry is JSON whose long strings point into `texts`. */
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

export async function pageData(
  run: Run,
  report: Report,
  limits: DetailLimits,
): Promise<{ index: PageIndex; store: PageStore }> {
  const pool = new TextPool();
  const prompts: PageStore["prompts"] = [];
  const inReport = new Set(report.trials.map((row) => row.scenario));
  for (const ref of run.manifest.scenarios.filter((one) => inReport.has(scenarioId(one))).slice(0, limits.trials)) {
    if (pool.size > limits.characters / 4) break;
    const read = await unlessDamaged(() => promptsOf(run, ref.blob, ref.prompts));
    if (Array.isArray(read)) prompts.push([scenarioId(ref), pool.pack(read)]);
  }
  const byId = new Map(run.trials.map((trial) => [trial.recording.job.id, trial]));
  const trials: PageStore["trials"] = [];
  for (const { id } of mostTelling(report.trials).slice(0, limits.trials)) {
    const trial = byId.get(id);
    if (!trial || pool.size > limits.characters) break;
    trials.push([id, pool.pack(await unlessDamaged(() => pageTrial(run, trial)))]);
  }
  const { texts } = pool;
  const unusual = distinct(texts.flatMap((text) => distinct(text.match(/[^\n -~]/gu) ?? []))).filter(isInvisible);
  return {
    index: { ...indexOf(report), detailed: trials.length, prompted: prompts.map(([id]) => id) },
    store: {
      texts,
      trials,
      prompts,
      characterNames: Object.fromEntries(unusual.map((one) => [one, nameCharacter(one)])),
    },
  };
}

function indexOf(report: Report): Omit<PageIndex, "detailed" | "prompted"> {
  const groupAt = new Map(report.groups.map(({ model, arm, prompt }, at) => [keyOf(model, arm, prompt), at]));
  const scenarios = [...groupBy(report.trials, (row) => row.scenario)];
  return {
    run: report.run.name,
    verdicts: VERDICTS,
    marks: MARKS,
    groups: report.groups.map((group) => ({ model: modelLabel(group), arm: group.arm, prompt: group.prompt })),
    scenarios: scenarios.map(([id, [row]]) => ({ id, tags: row?.tags ?? [] })),
    trials: scenarios.flatMap(([, rows], scenario) =>
      rows
        .toSorted((a, b) => a.sample - b.sample)
        .map((row) => ({
          id: row.id,
          scenario,
          group: groupAt.get(keyOf(row.model, row.arm, row.prompt)) ?? 0,
          sample: row.sample,
          verdict: row.verdict,
          causes: causesOf(row),
        })),
    ),
  };
}

/** Lost edits, then other failures, then passes that took a retry, errors, and plain passes; first samples first. */
function mostTelling(rows: readonly TrialRow[]): TrialRow[] {
  const rank = ({ verdict, firstVerdict }: TrialRow): number => {
    if (verdict === "pass") return firstVerdict === "pass" ? 4 : 2;
    if (verdict === "error") return 3;
    return ["format", "both", "undetermined"].includes(verdict) ? 0 : 1;
  };
  return rows.toSorted((a, b) => rank(a) - rank(b) || a.sample - b.sample);
}

function promptsOf({ blobs }: Run, scenario: string, names: readonly string[]): PagePrompt[] {
  return readScenario(blobs, scenario)
    .prompts.filter(({ name }) => names.includes(name))
    .map(({ name, steps, documents }) => ({
      name,
      messages: steps.map(({ message }) => message),
      documents: Object.entries(documents).map(([path, { blob }]) => ({ path, text: blobText(blobs, blob) })),
    }));
}

/** One missing blob should cost one trial's detail, and not the report. */
async function unlessDamaged<Value>(read: () => Value | Promise<Value>): Promise<Value | { problem: string }> {
  try {
    return await read();
  } catch (error) {
    // The error's own message may name a folder of this machine.
    if (error instanceof UserError)
      return { problem: "Some of this trial's files are missing from the run's folder, or damaged." };
    throw error;
  }
}
