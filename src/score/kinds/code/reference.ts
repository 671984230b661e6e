import { UserError } from "../../../base/errors.js";
import { count } from "../../../base/plain-text.js";
import { EXIT_CHECK, passedWholly, type TestRun } from "../../../exec/runners/run-tests.js";
import { errorLines } from "../../../exec/setup/error-lines.js";
import type { Scenario } from "../../../schema/scenario.js";
import { applyChanges, type Tree } from "../../../schema/tree.js";
import { oncePerScenario } from "../once-per-scenario.js";
import type { ScoringTools } from "../scorer.js";
import { checksAgainst, failedNames, runHiddenTests, withHiddenTests } from "./hidden-tests.js";

/** The reference does not pass on this machine, so nothing can be judged against it. */
export class BrokenReference extends UserError {}

/** How the reference solution does. It is known to be right, so a test that ever fails with it is flaky. */
export interface Reference {
  /** A run in which it passes. This fixes the list of checks. */
  run: TestRun;
  /** How many runs of it have been made or are under way. */
  runCount(): number;
  /** Runs it until there have been so many runs. Gives each check that failed, with the share of runs in which it did. */
  flakyAfter(runs: number): Promise<Map<string, number>>;
}

/** Runs that may fail before the reference counts as broken. */
const MOST_TRIES = 5;
const MOST_TRIES_WITHOUT_RESULTS = 2;

export const referenceOf = oncePerScenario(runReference);

async function runReference(tools: ScoringTools): Promise<Reference> {
  const { scenario } = tools;
  const { files } = await withHiddenTests(applyChanges(scenario.files, scenario.reference), tools);
  const { run, failedRuns } = await runUntilPassing(files, tools);

  const runs = [...failedRuns, run].map((each) => Promise.resolve(each));
  const runAgain = (): Promise<TestRun> => runHiddenTests(files, tools, true);
  return {
    run,
    runCount: () => runs.length,
    async flakyAfter(wanted) {
      // One at a time, since runs that compete for a port or for the processor would fail for that alone.
      while (runs.length < wanted) runs.push(Promise.all(runs).then(runAgain));
      const done = await Promise.all(runs);
      const shares = new Map<string, number>();
      for (const name of done.flatMap((each) => failedNames(checksAgainst(run, each)))) {
        shares.set(name, (shares.get(name) ?? 0) + 1 / done.length);
      }
      return shares;
    },
  };
}

async function runUntilPassing(files: Tree, tools: ScoringTools): Promise<{ run: TestRun; failedRuns: TestRun[] }> {
  const failedRuns: TestRun[] = [];
  for (;;) {
    const run = await runHiddenTests(files, tools, failedRuns.length > 0);
    if (passedWholly(run)) return { run, failedRuns };
    failedRuns.push(run);
    const mostTries = run.stopped || run.checks.length === 0 ? MOST_TRIES_WITHOUT_RESULTS : MOST_TRIES;
    if (failedRuns.length >= mostTries) throw new BrokenReference(whyBroken(run, tools.scenario));
  }
}

function whyBroken({ checks, stopped, exitCode, output }: TestRun, { test }: Scenario): string {
  const failed = checks.filter((check) => !check.passed);
  const printed = output ? `\n${errorLines(output)}` : "";
  if (stopped === "time") return `the reference takes more than ${test.timeout} s. Raise test.timeout.${printed}`;
  if (failed[0]) {
    const amount = `${count(failed.length, "check")} of ${checks.length}`;
    const why = failed[0].name === EXIT_CHECK ? errorLines(output) : (failed[0].message ?? "");
    return `the reference fails ${amount}, first "${failed[0].name}".\n${why}`.trim();
  }
  if (checks.length === 0) {
    return `no check ran with the reference. Is test.command right, and test.report (${test.report})?${printed}`;
  }
  return (
    `the reference passes its checks, but test.command ends with ${exitCode ?? "a signal"}, and a command that fails ` +
    `is never a pass. Take out of it what fails, such as a linter or a threshold of coverage.${printed}`
  );
}
