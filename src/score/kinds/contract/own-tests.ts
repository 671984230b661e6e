import { shellWord } from "../../../base/plain-text.js";
import { RESULTS_FILE } from "../../../exec/runners/hooks.js";
import { runTests, type TestRun } from "../../../exec/runners/run-tests.js";
import { applyChanges, type Tree } from "../../../schema/tree.js";
import type { ScoringTools } from "../scorer.js";
import { contractOptions } from "./options.js";

/**
 * The planted bugs that an answer's own tests miss. The tests run on the reference's code, never the answer's, so
 * runtime contracts in the answer catch nothing for them. Only those that pass on the reference count.
 */
export async function survivingBugs(files: Tree, tools: ScoringTools): Promise<string[]> {
  const bugs = Object.entries(tools.scenario.bugs);
  const sound = await soundTests(files, tools);
  if (sound.length === 0) return bugs.map(([name]) => name);
  const caught = await Promise.all(bugs.map(async ([, bug]) => catches(sound, await runOn(bug, files, tools))));
  return bugs.filter((_bug, index) => !caught[index]).map(([name]) => name);
}

/** Those that pass twice: a test whose name or result changes from run to run would seem to catch every bug. */
async function soundTests(files: Tree, tools: ScoringTools): Promise<string[]> {
  if (!files[contractOptions(tools.scenario).tests]) return [];
  const first = passing(await runOn({}, files, tools));
  if (first.length === 0) return [];
  const second = passing(await runOn({}, files, tools, true));
  return first.filter((name) => second.includes(name));
}

/** A test that never reports has failed, unless the run was stopped at a limit, which says nothing of the bug. */
function catches(sound: string[], run: TestRun): boolean {
  const passed = new Map(run.checks.map((check) => [check.name, check.passed]));
  return sound.some((name) => !(passed.get(name) ?? Boolean(run.stopped)));
}

function passing(run: TestRun): string[] {
  return run.checks.filter((check) => check.passed).map((check) => check.name);
}

function runOn(bug: Tree, files: Tree, { scenario, executor }: ScoringTools, fresh = false): Promise<TestRun> {
  const { tests } = contractOptions(scenario);
  const copy = applyChanges(files, scenario.files, scenario.reference, bug, { [tests]: files[tests] ?? null });
  const command = `node --test-reporter="$PATCHBENCH_RUNTIME/node-tap.mjs" ${shellWord(tests)}`;
  const test = { ...scenario.test, command, report: RESULTS_FILE, cwd: undefined };
  return runTests(executor, { ...scenario, test }, copy, { fresh });
}
