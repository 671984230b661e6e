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

// The bound in docs/sandbox.md follows from these numbers.
/**
 * Failures in a row, and runs of the reference without one, that put a failure down to the code. All are about equally
 * sure. Runs of the reference serve every trial of a scenario, so each of its first failures takes the next pair.
 */
const STEADY_AT_FIRST = [
  { failures: 5, referenceRuns: 8 },
  { failures: 4, referenceRuns: 11 },
];
const STEADY = { failures: 3, referenceRuns: 20 };
/** The same, where the failures are spread over up to `answerRuns` runs. */
const IN_DOUBT = { failures: 4, referenceRuns: 50, answerRuns: 10 };
/** A check that the reference fails this often, or more, says nothing of code that always fails it. */
const TOO_FLAKY = 1 / 3;

/**
 * Finds out whether a failure is the code's, by running the answer and the reference again.
 *
 * 1. A check that fails several times in a row, and never with the reference, is the code's fault. Most failures end here.
 * 2. Otherwise the answer runs up to ten times. A check that fails four times, and never in many more runs of the
 *    reference, is the code's fault too: it is the code that behaves at random. Two or three such failures leave it open.
 * 3. Otherwise one run in which everything passes is a pass, and the checks that failed are named as flaky.
 * 4. With no such run, a check that failed all ten times, and that the reference seldom fails, is the code's fault.
 */
export async function investigate(
  first: TestRun,
  runAgain: () => Promise<TestRun>,
  reference: Reference,
): Promise<Investigation> {
  const failuresOf = (run: TestRun): string[] => failedNames(checksAgainst(reference.run, run));
  const runs = [first];
  const proof = STEADY_AT_FIRST.find(({ referenceRuns }) => referenceRuns > reference.runCount()) ?? STEADY;
  let flaky = await reference.flakyAfter(proof.referenceRuns);

  const failures = (): string[] => [...new Set(runs.flatMap(failuresOf))];
  const failingRuns = (name: string): TestRun[] => runs.filter((run) => failuresOf(run).includes(name));
  const passingRun = (): TestRun | undefined => runs.find((run) => failuresOf(run).length === 0);
  const suspects = (): string[] => failures().filter((name) => !flaky.has(name));
  const suspect = (times: number): string | undefined => suspects().find((name) => failingRuns(name).length >= times);
  const blame = (name: string): Investigation => ({
    run: failingRuns(name)[0] ?? first,
    flaky: failures().filter((other) => other !== name && flaky.has(other)),
    undecided: false,
  });
  const runUntil = async (isDone: () => unknown): Promise<void> => {
    while (runs.length < IN_DOUBT.answerRuns && !isDone()) runs.push(await runAgain());
  };

  await runUntil(() => runs.length === proof.failures || !suspect(runs.length));
  const steady = suspect(proof.failures);
  if (steady) return blame(steady);

  await runUntil(() => suspect(IN_DOUBT.failures) || (passingRun() && suspects().length === 0));
  if (suspect(2) || !passingRun()) flaky = await reference.flakyAfter(IN_DOUBT.referenceRuns);
  const recurring = suspect(IN_DOUBT.failures);
  if (recurring) return blame(recurring);

  await runUntil(passingRun);
  const passing = passingRun();
  // A single run that was stopped at a limit says more of the machine than of any test.
  const named = failures().filter((name) => flaky.has(name) || failingRuns(name).some((run) => !run.stopped));
  if (passing && !suspect(2)) return { run: passing, flaky: named, undecided: false };

  const hopeless = failures().find(
    (name) => failingRuns(name).length === runs.length && (flaky.get(name) ?? 0) < TOO_FLAKY,
  );
  return hopeless ? blame(hopeless) : { run: first, flaky: named, undecided: true };
}
