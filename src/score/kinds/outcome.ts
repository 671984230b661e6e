import type { Blobs } from "../../schema/blobs.js";
import type { Check, Outcome, SetAside, Tally } from "../../schema/outcome.js";
import type { Evaluation } from "./scorer.js";

const MOST_NAMED = 3;

/** An evaluation in the form in which it is stored. */
export function outcomeOf(evaluation: Evaluation, blobs: Blobs): Outcome {
  const { checks, scores, lists, output, setAside, flaky } = evaluation;
  const tags = new Set(checks.flatMap((check) => check.tags));
  const byTag = [...tags].map((tag) => [tag, tally(checks.filter((check) => check.tags.includes(tag)))]);
  return {
    checks: tally(checks),
    byTag: Object.fromEntries(byTag),
    failed: checks.filter((check) => !check.passed),
    scores,
    lists,
    output: output ? blobs.put(output) : undefined,
    setAside: setAside?.length ? setAside : undefined,
    flaky: flaky?.length ? flaky : undefined,
  };
}

export function tally(checks: Check[]): Tally {
  return { passed: checks.filter((check) => check.passed).length, total: checks.length };
}

/** Sentences that follow a verdict's reason: what was set aside, and which tests are flaky. */
export function notesOn({ setAside = [], flaky = [] }: Pick<Evaluation, "setAside" | "flaky">): string[] {
  const pathsOf = (kind: SetAside["kind"]): string[] =>
    setAside.filter((change) => change.kind === kind).map((change) => change.path);
  const harness = pathsOf("harness");
  const tests = pathsOf("test");
  const notes: string[] = [];
  if (harness.length > 0) notes.push(`The reply changed the test harness, which was set aside: ${listOf(harness)}.`);
  if (tests.length > 0) notes.push(`The reply's changes to tests were set aside: ${listOf(tests)}.`);
  if (flaky.length > 0)
    notes.push(`Flaky, and not held against the model: ${listOf(flaky.map((name) => `"${name}"`))}.`);
  return notes;
}

function listOf(names: string[]): string {
  const shown = names.slice(0, MOST_NAMED).join(", ");
  return names.length > MOST_NAMED ? `${shown} and ${names.length - MOST_NAMED} more` : shown;
}
