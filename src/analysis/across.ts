import { scenarioId } from "../schema/scenario.js";
import type { Trial } from "../schema/scoring.js";
import { countEach, distinct, groupBy, keyOf, pairsOf } from "./grouping.js";
import { PASS } from "./metrics.js";
import { measured } from "./rate.js";
import type { TrialRow } from "./rows.js";

/** How often two prompts led to the very same files, for the same scenario and sample. */
export interface IdenticalOutputs {
  model: string;
  arm: string;
  prompts: [string, string];
  identical: number;
  pairs: number;
}

export interface HardScenario {
  scenario: string;
  verdicts: { name: string; count: number }[];
}

/** Trials that changed nothing are left out: two lost edits are no sign that the prompts agree. */
export function identicalOutputs(trials: readonly Trial[]): IdenticalOutputs[] {
  const outputs = trials
    .filter(({ recording, scoring }) => scoring.verdict !== "error" && Object.keys(recording.final).length > 0)
    .map(({ recording: { job, final } }) => ({
      model: job.model.name,
      arm: job.arm.name,
      prompt: job.prompt,
      sample: keyOf(scenarioId(job.scenario), job.sample),
      files: keyOf(
        ...Object.keys(final)
          .sort()
          .flatMap((path) => [path, final[path]?.blob]),
      ),
    }));
  const pairs = [...groupBy(outputs, ({ model, arm, sample }) => keyOf(model, arm, sample)).values()].flatMap((alike) =>
    pairsOf(alike.sort((a, b) => (a.prompt < b.prompt ? 1 : -1))),
  );
  const results = new Map<string, IdenticalOutputs>();
  for (const [a, b] of pairs) {
    const key = keyOf(a.model, a.arm, a.prompt, b.prompt);
    const result = results.get(key) ?? {
      model: a.model,
      arm: a.arm,
      prompts: [a.prompt, b.prompt],
      identical: 0,
      pairs: 0,
    };
    result.pairs++;
    if (a.files === b.files) result.identical++;
    results.set(key, result);
  }
  return [...results.values()];
}

/** Scenarios that every model tried, and that no trial passed. */
export function failedByAll(rows: readonly TrialRow[]): HardScenario[] {
  const modelsIn = (some: readonly TrialRow[]): number => distinct(some.map((row) => row.model)).length;
  const models = modelsIn(rows);
  return [...groupBy(measured(rows, PASS), (row) => row.scenario)]
    .filter(([, tried]) => modelsIn(tried) === models && tried.every((row) => row.verdict !== "pass"))
    .map(([scenario, tried]) => ({ scenario, verdicts: countEach(tried.map((row) => row.verdict)) }));
}
