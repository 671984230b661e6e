import { type Delivery, deliveryOf } from "./delivery.js";
import { keyOf } from "./grouping.js";
import type { GroupName, GroupRows } from "./groups.js";
import { EXTRACTED, FIRST, type Metric, PASS } from "./metrics.js";
import { type Rate, rateOf } from "./rate.js";
import type { TrialRow } from "./rows.js";
import { totalUsage, type Usage } from "./usage.js";

/** What an Aider arm does to a model: four rates over the same scenarios, and the steps between them. */
export interface Headline extends GroupName {
  scripted: boolean;
  /** `null` where the baseline has none of these scenarios. */
  raw: Rate | null;
  extracted: Rate;
  applied: Rate;
  final: Rate;
  steps: { prompt: Step | null; delivery: Step; retries: Step };
  /** What the rounds after the first attempt used. */
  retries: Usage & { rounds: number };
  delivery: Delivery;
}

/** From one rate to the next, trial by trial. */
export interface Step {
  gained: number;
  lost: number;
  /** Trials for which one side is not known. */
  undetermined: number;
}

export function headlinesOf(groups: readonly GroupRows[]): Headline[] {
  return groups
    .filter((group) => !group.baseline)
    .map((group) => headlineOf(group, baselineOf(group.name, groups)?.rows ?? []));
}

/** Names a trial in a way that is the same in every arm of one model and prompt. */
export function sampleKey(row: TrialRow): string {
  return keyOf(row.scenario, row.sample);
}

/** Where there are several baselines, the stock one. */
function baselineOf({ model, prompt }: GroupName, groups: readonly GroupRows[]): GroupRows | undefined {
  const baselines = groups.filter(({ baseline, name }) => baseline && name.model === model && name.prompt === prompt);
  return baselines.find(({ name }) => name.arm === "raw") ?? baselines[0];
}

function headlineOf(group: GroupRows, baselineRows: readonly TrialRow[]): Headline {
  const raw = onScenariosOf(baselineRows, group.rows);
  const aider = raw.length > 0 ? onScenariosOf(group.rows, raw) : group.rows;
  const rawResults = new Map(raw.map((row) => [sampleKey(row), EXTRACTED.of(row)]));
  const retries = aider
    .filter((row) => row.firstVerdict !== "error")
    .flatMap((row) => row.rounds.slice(row.firstRounds));
  return {
    ...group.name,
    scripted: aider.some((row) => row.scripted),
    raw: raw.length > 0 ? rateOf(raw, EXTRACTED) : null,
    extracted: rateOf(aider, EXTRACTED),
    applied: rateOf(aider, FIRST),
    final: rateOf(aider, PASS),
    steps: {
      prompt: raw.length > 0 ? stepOf(aider, (row) => rawResults.get(sampleKey(row)), EXTRACTED.of) : null,
      delivery: stepOf(aider, EXTRACTED.of, FIRST.of),
      retries: stepOf(aider, FIRST.of, PASS.of),
    },
    retries: { ...totalUsage(retries), rounds: retries.length },
    delivery: deliveryOf(aider),
  };
}

function onScenariosOf(rows: readonly TrialRow[], others: readonly TrialRow[]): TrialRow[] {
  const scenarios = new Set(others.map((row) => row.scenario));
  return rows.filter((row) => scenarios.has(row.scenario));
}

function stepOf(rows: readonly TrialRow[], from: Metric["of"], to: Metric["of"]): Step {
  const step = { gained: 0, lost: 0, undetermined: 0 };
  for (const row of rows) {
    const before = from(row);
    const after = to(row);
    if (before === undefined || after === undefined) continue;
    if (typeof before === "string" || typeof after === "string") step.undetermined++;
    else if (after > before) step.gained++;
    else if (after < before) step.lost++;
  }
  return step;
}
