import { type Delivery, deliveryOf } from "./delivery.js";
import { keyOf } from "./grouping.js";
import type { GroupName } from "./groups.js";
import { EXTRACTED, FIRST, type Metric, PASS } from "./metrics.js";
import { measured, type Rate, rateOf } from "./rate.js";
import { type TrialRow, totalUsage, type Usage } from "./rows.js";

/** From one rate to the next, trial by trial. */
export interface Step {
  gained: number;
  lost: number;
  /** Trials for which one side cannot be told. */
  undetermined: number;
}

/** What an Aider arm does to a model: four rates over the same scenarios, and the steps between them. */
export interface Headline extends GroupName {
  scripted: boolean;
  /** `null` where no raw arm answered any of these scenarios. */
  raw: Rate | null;
  extracted: Rate;
  applied: Rate;
  final: Rate;
  steps: { prompt: Step | null; delivery: Step; retries: Step };
  /** What the rounds after the first attempt used. */
  retries: Usage & { rounds: number };
  delivery: Delivery;
}

export function headlineOf(name: GroupName, aiderRows: readonly TrialRow[], rawRows: readonly TrialRow[]): Headline {
  const [aider, raw] = onSharedScenarios(measured(aiderRows, FIRST), measured(rawRows, FIRST));
  const sampleOf = (row: TrialRow): string => keyOf(row.scenario, row.sample);
  const rawSamples = new Map(raw.map((row) => [sampleOf(row), EXTRACTED.of(row)]));
  const retries = measured(aider, PASS).flatMap((row) => row.rounds.slice(row.firstRounds));
  return {
    ...name,
    scripted: aiderRows.some((row) => row.scripted),
    raw: raw.length > 0 ? rateOf(raw, EXTRACTED) : null,
    extracted: rateOf(aider, EXTRACTED),
    applied: rateOf(aider, FIRST),
    final: rateOf(aider, PASS),
    steps: {
      prompt: raw.length > 0 ? stepOf(aider, (row) => rawSamples.get(sampleOf(row)), EXTRACTED.of) : null,
      delivery: stepOf(aider, EXTRACTED.of, FIRST.of),
      retries: stepOf(aider, FIRST.of, PASS.of),
    },
    retries: { ...totalUsage(retries), rounds: retries.length },
    delivery: deliveryOf(aider),
  };
}

/** With nothing shared, Aider's three rates stand alone. */
function onSharedScenarios(aider: TrialRow[], raw: TrialRow[]): [TrialRow[], TrialRow[]] {
  const within = (rows: TrialRow[], others: TrialRow[]): TrialRow[] => {
    const scenarios = new Set(others.map((row) => row.scenario));
    return rows.filter((row) => scenarios.has(row.scenario));
  };
  const shared = within(aider, raw);
  return shared.length > 0 ? [shared, within(raw, aider)] : [aider, []];
}

function stepOf(rows: readonly TrialRow[], from: Metric["of"], to: Metric["of"]): Step {
  const step = { gained: 0, lost: 0, undetermined: 0 };
  for (const row of rows) {
    const before = from(row);
    const after = to(row);
    if (before === undefined || after === undefined) continue;
    if (before === null || after === null) step.undetermined++;
    else if (after > before) step.gained++;
    else if (after < before) step.lost++;
  }
  return step;
}
