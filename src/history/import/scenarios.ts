import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import PQueue from "p-queue";
import { importExercise } from "../../author/polyglot/import.js";
import { type Exercise, listExercises, PRACTICE } from "../../author/polyglot/list.js";
import { UserError } from "../../base/errors.js";
import type { Executor } from "../../exec/executor.js";
import { removeFolder, scratchFolder } from "../../exec/sandbox/scratch.js";
import { loadScenario } from "../../scenario/load.js";
import { type Blobs, blobText } from "../../schema/blobs.js";
import type { Prompt, Scenario } from "../../schema/scenario.js";
import { referenceOf } from "../../score/kinds/code/reference.js";
import { writeScenario } from "../../store/scenarios.js";
import type { Attempt, LeftOut } from "./attempts.js";
import type { PlannedScenario } from "./plan.js";

export interface ScenarioSettings {
  executor: Executor;
  /** Seconds for one run of an exercise's tests, if not the benchmark's. */
  timeout?: number;
  /** Told after each exercise. */
  prepared(done: number, total: number): void;
}

/** The language of the benchmark that records none. */
const FIRST_LANGUAGE = "python";

/** The exercise of each attempt in a checkout. */
export function matchExercises(
  attempts: readonly Attempt[],
  checkout: string,
): { exercises: Map<Attempt, Exercise>; leftOut: LeftOut[] } {
  const all = listExercises(checkout);
  if (all.length === 0) {
    const problem = existsSync(checkout) ? `has no ${PRACTICE} of a language that patchbench tests` : "does not exist";
    throw new UserError(
      `--exercises ${checkout} ${problem}. Give a clone of polyglot-benchmark or of an Exercism track.`,
    );
  }
  const exercises = new Map<Attempt, Exercise>();
  const leftOut: LeftOut[] = [];
  for (const attempt of attempts) {
    const { source, language = FIRST_LANGUAGE, results } = attempt;
    const exercise = all.find((each) => each.name === results.testcase && each.language === language);
    if (exercise) exercises.set(attempt, exercise);
    else leftOut.push({ source, reason: `--exercises has no ${language} exercise named ${results.testcase}.` });
  }
  return { exercises, leftOut };
}

/** A stored scenario for each exercise, or the reason why it cannot be scored here. */
export async function prepareScenarios(
  exercises: readonly Exercise[],
  settings: ScenarioSettings,
): Promise<Map<Exercise, PlannedScenario | string>> {
  const folder = scratchFolder("import-");
  const queue = new PQueue({ concurrency: availableParallelism() });
  const scenarios = new Map<Exercise, PlannedScenario | string>();
  const prepare = async (exercise: Exercise): Promise<void> => {
    scenarios.set(exercise, await prepareScenario(exercise, folder, settings).catch(reasonOf));
    settings.prepared(scenarios.size, exercises.length);
  };
  try {
    await queue.addAll(exercises.map((exercise) => () => prepare(exercise)));
    return scenarios;
  } finally {
    queue.clear();
    await queue.onIdle();
    removeFolder(folder);
  }
}

/** A stub that passes already is no obstacle: the benchmark counts its refactoring exercises too. */
async function prepareScenario(exercise: Exercise, out: string, settings: ScenarioSettings): Promise<PlannedScenario> {
  const { executor, timeout } = settings;
  const { blobs } = executor;
  const { suite, name, problems } = await importExercise(exercise, out, executor, { keepInvalid: true });
  const folder = join(out, suite, name);
  if (!existsSync(folder)) throw new UserError(problems.join(" "));
  const loaded = await loadScenario({ suite, name, folder }, blobs);
  const scenario: Scenario = {
    ...loaded,
    prompts: loaded.prompts.map((prompt) => withTextInMessage(prompt, blobs)),
    test: { ...loaded.test, timeout: timeout ?? loaded.test.timeout },
  };
  await referenceOf({ scenario, executor, blobs });
  return { ...writeScenario(scenario, blobs), prompts: scenario.prompts.map((prompt) => prompt.name) };
}

/**
 * The benchmark sends an exercise's text as its message. As a document in the chat, the fences in that text would make
 * Aider expect another fence than the one that the recorded replies use.
 */
function withTextInMessage(prompt: Prompt, blobs: Blobs): Prompt {
  const text = Object.values(prompt.documents)
    .map(({ blob }) => blobText(blobs, blob))
    .join("\n");
  const steps = prompt.steps.map((step) => ({
    ...step,
    message: `${text}\nWrite this in ${step.edit.join(" and ")}, and keep the names that are there.`,
  }));
  return { ...prompt, documents: {}, steps };
}

function reasonOf(error: unknown): string {
  if (!(error instanceof UserError)) throw error;
  return `Its exercise cannot be scored here: ${error.message.split("\n")[0]}`;
}
