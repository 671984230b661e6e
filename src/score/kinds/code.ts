import { UserError } from "../../base/errors.js";
import { count, shorten } from "../../base/plain-text.js";
import { runTests, type TestRun } from "../../exec/runners/run-tests.js";
import type { Scenario } from "../../schema/scenario.js";
import type { Check } from "../../schema/scoring.js";
import { applyChanges, type Tree } from "../../schema/tree.js";
import type { Scorer, ScoringTools } from "./scorer.js";

/** Judges code by the hidden tests. A check that the reference's run has, and this run never reports, has failed. */
export const codeScorer: Scorer = {
  async evaluate(files, tools) {
    const expected = await referenceChecks(tools);
    const run = await runHiddenTests(files, tools);
    const reported = new Map(run.checks.map((check) => [check.name, check]));
    const message = run.stopped
      ? `It never reported: the tests ran past their ${run.stopped} limit.`
      : "It never reported.";
    const checks = expected.map((check) => reported.get(check.name) ?? { ...check, passed: false, message });
    return { checks, scores: {}, lists: {}, output: run.output };
  },
};

export function runHiddenTests(files: Tree, { scenario, executor }: ScoringTools, fresh = false): Promise<TestRun> {
  return runTests(executor, scenario, applyChanges(files, scenario.tests), { fresh });
}

/** The reference does not pass on this machine, so nothing can be judged against it. */
export class BrokenReference extends UserError {}

const references = new WeakMap<Scenario, Promise<Check[]>>();

function referenceChecks(tools: ScoringTools): Promise<Check[]> {
  const checks = references.get(tools.scenario) ?? runReference(tools);
  references.set(tools.scenario, checks);
  return checks;
}

async function runReference(tools: ScoringTools): Promise<Check[]> {
  const { files, reference, test } = tools.scenario;
  const run = await runHiddenTests(applyChanges(files, reference), tools);
  const failed = run.checks.filter((check) => !check.passed);
  const output = run.output ? `\n${shorten(run.output, 1200)}` : "";
  if (run.stopped === "time") {
    throw new BrokenReference(`the reference takes more than ${test.timeout} s. Raise test.timeout.${output}`);
  }
  if (failed[0]) {
    const more = `${count(failed.length, "check")} of ${run.checks.length}`;
    throw new BrokenReference(
      `the reference fails ${more}, first "${failed[0].name}".\n${failed[0].message ?? ""}`.trim(),
    );
  }
  if (run.checks.length > 0) return run.checks;
  throw new BrokenReference(
    `no check ran with the reference. Is test.command right, and test.report (${test.report})?${output}`,
  );
}
