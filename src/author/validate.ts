import { isUtf8 } from "node:buffer";
import { UserError } from "../base/errors.js";
import type { Executor } from "../exec/executor.js";
import type { Location } from "../scenario/find.js";
import { loadScenario } from "../scenario/load.js";
import type { Note } from "../scenario/repository.js";
import type { Check } from "../schema/scoring.js";
import { applyChanges, type Tree } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { scorerFor } from "../score/kinds/scorers.js";
import { unknownScopes } from "../score/scope.js";
import { leakProblems } from "./leaks.js";
import { ruleProblems } from "./rules.js";
import { unknownNameProblems } from "./unknown-names.js";

/** What `run` checks before any model is called: the reference passes, the start fails, and some check ran. */
export function validateBasics(tools: ScoringTools): Promise<string[]> {
  return asProblems(async () => {
    const problems = await validateReference(tools);
    if (problems.length > 0) return problems;
    if (!failures(await checksOf(tools.scenario.files, tools)))
      return ["the starting code already passes every check. Add a test that needs the change."];
    return unreadableFiles(tools);
  });
}

/** Whether the tests work on this machine at all. */
export function validateReference(tools: ScoringTools): Promise<string[]> {
  return asProblems(async () => {
    const { files, reference } = tools.scenario;
    const failed = failures(await checksOf(applyChanges(files, reference), tools));
    return failed ? [`the reference fails ${failed}`] : [];
  });
}

/** All that `scenarios validate` checks. Each problem is a sentence. */
export async function validateScenario(tools: ScoringTools): Promise<string[]> {
  const basics = await validateBasics(tools);
  if (basics.length > 0) return basics;
  return asProblems(async () => {
    const { scenario, blobs } = tools;
    const solved = applyChanges(scenario.files, scenario.reference);
    const checks = await checksOf(solved, tools);
    const found = await Promise.all([
      ...Object.entries(scenario.bugs).map(async ([name, bug]) =>
        failures(await checksOf(applyChanges(solved, bug), tools))
          ? []
          : [`the planted bug ${name} passes every check. Add a test that catches it.`],
      ),
      ...Object.entries(scenario.solutions).map(async ([name, solution]) => {
        const failed = failures(await checksOf(applyChanges(scenario.files, solution), tools));
        return failed ? [`the solution ${name} fails ${failed}`] : [];
      }),
      visibleTestProblems(solved, tools),
      unknownScopes(scenario, blobs),
      scenario.kind === "code" ? unknownNameProblems(scenario, blobs) : [],
      (await scorerFor(scenario.kind)).validate?.(tools) ?? [],
    ]);
    return [...found.flat(), ...ruleProblems(scenario, checks, blobs), ...leakProblems(scenario, blobs)];
  });
}

/** Loads a scenario and validates it. A mistake in its files is one of its problems. */
export function validateFolder(location: Location, executor: Executor, note?: Note): Promise<string[]> {
  const { blobs } = executor;
  return asProblems(async () =>
    validateScenario({ scenario: await loadScenario(location, blobs, note), executor, blobs }),
  );
}

async function checksOf(files: Tree, tools: ScoringTools): Promise<Check[]> {
  return (await (await scorerFor(tools.scenario.kind)).evaluate(files, tools, false)).checks;
}

function failures(checks: Check[]): string | undefined {
  const first = checks.find((check) => !check.passed);
  return first && `"${first.name}". ${first.message ?? ""}`.trim();
}

async function visibleTestProblems(solved: Tree, { scenario, executor }: ScoringTools): Promise<string[]> {
  const command = scenario.test.visible;
  if (!command || (await executor.run(scenario, { files: solved, command })).exitCode === 0) return [];
  return ["the reference fails test.visible, so --test-loop would lead a model away from it."];
}

function unreadableFiles({ scenario, blobs }: ScoringTools): string[] {
  const shown = new Set([
    ...scenario.read,
    ...scenario.prompts.flatMap(({ steps }) => steps.flatMap((step) => step.edit)),
  ]);
  return [...shown].flatMap((path) => {
    const entry = scenario.files[path];
    return entry && !isUtf8(blobs.get(entry.blob))
      ? `${path} is not UTF-8, so Aider would drop it from the chat. Save it as UTF-8.`
      : [];
  });
}

async function asProblems(validate: () => Promise<string[]>): Promise<string[]> {
  try {
    return await validate();
  } catch (error) {
    if (error instanceof UserError) return [error.message];
    throw error;
  }
}
