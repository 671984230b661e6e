import { validateBasics } from "../author/validate.js";
import { UserError } from "../base/errors.js";
import type { TrialRunner } from "../runner/trial-runner.js";
import { type Scenario, scenarioId } from "../schema/scenario.js";
import type { Trial } from "../schema/scoring.js";
import { writeScenario } from "../store/scenarios.js";
import { scripts } from "./plan.js";
import { play, type SelftestTrial } from "./play.js";
import type { Script } from "./script.js";
import { type Summary, summarize } from "./summary.js";

export interface SelftestOptions {
  trials: number;
  seed: number;
  /** Trials under way at once. */
  jobs: number;
  /** Runs just the trials with these numbers. */
  only?: readonly number[];
  onTrial?: (trial: Trial, finding: SelftestTrial) => void;
}

/** Runs trials of known truth, and sets the verdicts that they are given against it. */
export async function selftest(scenarios: Scenario[], runner: TrialRunner, options: SelftestOptions): Promise<Summary> {
  const waiting = chosen(scripts(scenarios, options.seed, runner.blobs), options);
  const findings: SelftestTrial[] = [];
  const work = async (): Promise<void> => {
    for (const script of waiting) {
      const scenario = writeScenario(script.scenario, runner.blobs);
      // The executor remembers its runs, so only a scenario's first trial pays for this.
      const [problem] = await validateBasics(runner.tools(scenario.blob));
      if (problem) throw new UserError(`${scenarioId(scenario)} is not valid: ${problem}`);
      const { finding, ...trial } = await play(script, scenario, runner);
      findings.push(finding);
      options.onTrial?.(trial, finding);
    }
  };
  await Promise.all(Array.from({ length: options.jobs }, work));
  return summarize(
    findings.toSorted((a, b) => a.number - b.number),
    options.seed,
  );
}

function* chosen(all: Iterable<Script>, { trials, only }: SelftestOptions): Generator<Script> {
  const last = only ? Math.max(...only) : trials;
  for (const script of all) {
    if (only?.includes(script.number) ?? true) yield script;
    if (script.number >= last) return;
  }
}
