import { availableParallelism } from "node:os";
import type { Command } from "commander";
import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import { stockArm } from "../plan/plan.js";
import { TrialRunner } from "../runner/trial-runner.js";
import { findScenarios } from "../scenario/find.js";
import { loadScenario } from "../scenario/load.js";
import { memoryBlobs } from "../schema/blobs.js";
import type { Scenario } from "../schema/scenario.js";
import { KeptRun } from "../selftest/keep.js";
import type { SelftestTrial } from "../selftest/play.js";
import { selftest } from "../selftest/selftest.js";
import { gradeTrial, type Summary } from "../selftest/summary.js";
import { summaryText } from "../selftest/text.js";
import { formatOption, list, sandboxOption, wholeNumber } from "./options.js";
import { EXIT, note, print, printJson, warn } from "./print.js";
import { openSandbox } from "./sandbox.js";
import { terminal } from "./terminal.js";

interface Options {
  trials: number;
  seed: number;
  jobs: number;
  only?: number[];
  sandbox: SandboxMode;
  aider?: string;
  cold?: boolean;
  out?: string;
  format: string;
}

const MOST_TRIALS = 100_000;
const TRIALS_A_NOTE = 25;

export function define(command: Command): void {
  const trialNumber = wholeNumber(1, MOST_TRIALS);
  command
    .argument("[suites...]", "suites, scenarios or paths; all by default")
    .option("--trials <n>", "how many trials to run", trialNumber, 100)
    .option("--seed <n>", "decides each trial's scenario, solution and faults", wholeNumber(0), 1)
    .option("--only <numbers>", "run just these trials of the seed", (value) => list(value).map(trialNumber))
    .option("-j, --jobs <n>", "trials at once", wholeNumber(1, 64), Math.min(availableParallelism(), 4))
    .addOption(sandboxOption())
    .option("--aider <path>", "use this Aider, in place of the private one")
    .option("--cold", "start a new Aider process for every trial")
    .option("--out <dir>", "keep the trials as a run, for show and trials")
    .addOption(formatOption())
    .action(run);
}

async function run(references: string[], options: Options): Promise<void> {
  const summary = await runTrials(references, options);
  if (options.format === "json") printJson(summary);
  else print(summaryText(summary, terminal()));
  const missed = summary.findings.find((finding) => ["wrong", "errors"].includes(gradeTrial(finding)));
  if (!missed) return;
  const again = options.out ? "" : `run this again with --only ${missed.number} --out DIR, then `;
  note(`To look into one, ${again}run: patchbench show ${options.out ?? "DIR"} ${missed.id}`);
  process.exitCode = summary.wrong > 0 ? EXIT.gate : EXIT.errors;
}

async function runTrials(references: string[], options: Options): Promise<Summary> {
  const locations = findScenarios(references);
  const sandbox = await openSandbox(options.sandbox, { onlyBundledCode: references.length === 0 });
  const kept = options.out === undefined ? undefined : new KeptRun(options.out);
  const blobs = kept?.writer.blobs ?? memoryBlobs();
  const runner = new TrialRunner({ sandbox, blobs, aider: options.aider, cold: options.cold, logger: { note, warn } });
  try {
    const versions = await runner.toolbox.prepare([stockArm("aider:diff")]);
    const scenarios: Scenario[] = [];
    for (const location of locations) scenarios.push(await loadScenario(location, blobs));
    const tell = progress(options.only?.length ?? options.trials);
    const summary = await selftest(scenarios, runner, {
      ...options,
      onTrial(trial, finding) {
        kept?.add(trial, versions);
        tell(finding);
      },
    });
    kept?.finish(summary);
    return summary;
  } finally {
    await runner.close();
    kept?.writer.close();
  }
}

function progress(total: number): (finding: SelftestTrial) => void {
  let done = 0;
  let wrong = 0;
  note("Starting Aider.");
  return (finding) => {
    done += 1;
    if (gradeTrial(finding) === "wrong") wrong += 1;
    if (done % TRIALS_A_NOTE === 0 && done < total) note(`${done} of ${total} trials, ${wrong} wrong`);
  };
}
