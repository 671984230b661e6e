import { plainText, shellWord } from "../base/plain-text.js";
import { Executor } from "../exec/executor.js";
import type { SandboxMode, SandboxNeeds } from "../exec/sandbox/sandbox.js";
import { setupProgress } from "../exec/setup/progress.js";
import { memoryBlobs } from "../schema/blobs.js";
import { scenarioId } from "../schema/scenario.js";
import { note, print, printJson } from "./print.js";
import { openSandbox } from "./sandbox.js";

interface Validation {
  suite: string;
  name: string;
  valid: boolean;
  problems: string[];
}

/** An executor that tells the user of each setup command. */
export async function openExecutor(mode: SandboxMode, needs?: SandboxNeeds): Promise<Executor> {
  return new Executor(await openSandbox(mode, needs), memoryBlobs(), { onSetup: setupProgress(note) });
}

/** Prints a line for each scenario as its validation ends, or the JSON of all of them at the end. */
export async function printValidations<Each extends Validation>(
  validations: AsyncIterable<Each> | Iterable<Each | Promise<Each>>,
  format: string,
  faultWord: string,
): Promise<Each[]> {
  const scenarios: Each[] = [];
  for await (const validation of validations) {
    scenarios.push(validation);
    if (format !== "json") printValidation(validation, faultWord);
  }
  if (format === "json") printJson({ scenarios });
  return scenarios;
}

export function printValidation(validation: Validation, faultWord = "FAULT"): void {
  const lines = validation.problems.map((problem) => `\n      ${problem.replaceAll("\n", "\n        ")}`);
  print(plainText(`${(validation.valid ? "ok" : faultWord).padEnd(5)} ${scenarioId(validation)}${lines.join("")}`));
}

export function noteHowToRun(path: string): void {
  note(`Wrote ${path}. To try it: patchbench run ${shellWord(path)} -m MODEL`);
}
