import { shorten } from "../../../base/plain-text.js";
import { type Restored, restoreHarness } from "../../../exec/runners/harness/restore.js";
import { EXIT_CHECK, exitCheck, runTests, type TestRun } from "../../../exec/runners/run-tests.js";
import type { Check } from "../../../schema/outcome.js";
import type { Tree } from "../../../schema/tree.js";
import type { ScoringTools } from "../scorer.js";

/** An answer's files as they are tested: with the hidden tests, and with the scenario's own harness. */
export function withHiddenTests(files: Tree, { scenario, blobs }: ScoringTools): Promise<Restored> {
  const { command, cwd } = scenario.test;
  const editable = scenario.prompts.flatMap(({ steps }) => steps.flatMap((step) => step.edit));
  const harness = { start: scenario.files, reference: scenario.reference, hiddenTests: scenario.tests };
  return restoreHarness(files, { ...harness, editable, command, cwd }, blobs);
}

/** `files` come from `withHiddenTests`. */
export function runHiddenTests(files: Tree, { scenario, executor }: ScoringTools, fresh = false): Promise<TestRun> {
  return runTests(executor, scenario, files, { fresh });
}

/**
 * A run's result for each check of the reference's run. Where all of those pass and something else is wrong, that is
 * one more check, which fails: a test with another name, a failing command, or tests that were cut short.
 */
export function checksAgainst(reference: TestRun, run: TestRun): Check[] {
  const reported = new Map(run.checks.map((check) => [check.name, check]));
  const message = run.stopped
    ? `It never reported: the tests ran past their ${run.stopped} limit.`
    : "It never reported.";
  const checks = reference.checks.map((check) => reported.get(check.name) ?? { ...check, passed: false, message });
  if (checks.some((check) => !check.passed)) return checks;

  const other = [...run.checks, exitCheck(run)].find((check) => !check.passed);
  if (other) return [...checks, { ...other, tags: [] }];
  const { written, printed } = reference.progress;
  if (run.progress.written >= written && run.progress.printed >= printed) return checks;
  const why = `The test runner passed fewer tests than with the reference, or never finished.\n${shorten(run.output, 600)}`;
  const cutShort = { tags: [], passed: false, message: why.trim() };
  const isOnlyCheck = checks[0]?.name === EXIT_CHECK;
  return isOnlyCheck
    ? [{ name: EXIT_CHECK, ...cutShort }]
    : [...checks, { name: "the tests run to their end", ...cutShort }];
}

export function failedNames(checks: Check[]): string[] {
  return checks.filter((check) => !check.passed).map((check) => check.name);
}
