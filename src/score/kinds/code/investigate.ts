import type { TestRun } from "../../../exec/runners/run-tests.js";
import { checksAgainst, failedNames } from "./hidden-tests.js";
import type { Reference } from "./reference.js";

export interface Investigation {
  /** The run that speaks for the code. */
  run: TestRun;
  flaky: string[];
  /** Only flaky tests fail it, and the runs cannot tell whose fault that is. */
  undecided: boolean;
}

/** Runs of the reference: before any failure is blamed on the code, and before one that is in doubt is. */
const REFERENCE_RUNS = { usual: 9, inDoubt: 30 };
const SLOW_REFERENCE_RUNS = { usual: 3, inDoubt: 9 };
/** Runs of an answer whose failure is in doubt. */
const ANSWER_RUNS = 10;

/**
 * Finds out whether a failure is the code's, by running the answer and the reference again.
 *
 * 1. A check that fails twice in a row, and never with the reference, is the code's fault. Most failures end here.
 * 2. Otherwise the answer runs up to ten times. A check that fails more than once, and never in many more runs of the
 *    reference, is the code's fault too: it is the code that behaves at random.
 * 3. Otherwise one run in which everything passes is a pass, and the checks that failed are named as flaky.
 * 4. With no such run, a check that failed all ten times, and that the reference mostly passes, is the code's fault.
 */
export async function investigate(
  first: TestRun,
  runAgain: () => Promise<TestRun>,
  reference: Reference,
): Promise<Investigation> {
  const failuresOf = (run: TestRun): string[] => failedNames(checksAgainst(reference.run, run));
  const runs = [first, await runAgain()];
  await reference.flakyAfter(SLOW_REFERENCE_RUNS.usual);
  const wanted = reference.isSlow ? SLOW_REFERENCE_RUNS : REFERENCE_RUNS;
  let flaky = await reference.flakyAfter(wanted.usual);

  const failures = (): string[] => [...new Set(runs.flatMap(failuresOf))];
  const failingRuns = (name: string): TestRun[] => runs.filter((run) => failuresOf(run).includes(name));
  const passingRun = (): TestRun | undefined => runs.find((run) => failuresOf(run).length === 0);
  const suspects = (): string[] => failures().filter((name) => !flaky.has(name));
  const repeated = (): string | undefined => suspects().find((name) => failingRuns(name).length > 1);
  const blame = (name: string): Investigation => ({
    run: failingRuns(name)[0] ?? first,
    flaky: failures().filter((other) => other !== name && flaky.has(other)),
    undecided: false,
  });
  const runUntil = async (isDone: () => unknown): Promise<void> => {
    while (runs.length < ANSWER_RUNS && !isDone()) runs.push(await runAgain());
  };

  const steady = repeated();
  if (steady) return blame(steady);

  await runUntil(() => repeated() || (passingRun() && suspects().length === 0));
  if (repeated() || !passingRun()) flaky = await reference.flakyAfter(wanted.inDoubt);
  const recurring = repeated();
  if (recurring) return blame(recurring);

  await runUntil(passingRun);
  const passing = passingRun();
  // A single run that was stopped at a limit says more of the machine than of any test.
  const named = failures().filter((name) => flaky.has(name) || failingRuns(name).some((run) => !run.stopped));
  if (passing) return { run: passing, flaky: named, undecided: false };

  const hopeless = failures().find((name) => failingRuns(name).length === runs.length && (flaky.get(name) ?? 0) < 0.5);
  return hopeless ? blame(hopeless) : { run: first, flaky: named, undecided: true };
}
