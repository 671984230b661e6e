import { plainText } from "../base/plain-text.js";
import { Executor } from "../exec/executor.js";
import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import { memoryBlobs } from "../schema/blobs.js";
import { scenarioId } from "../schema/scenario.js";
import { note, print, printJson } from "./print.js";
import { openSandbox } from "./sandbox.js";

interface Finding {
  suite: string;
  name: string;
  valid: boolean;
  problems: string[];
}

export async function openExecutor(mode: SandboxMode): Promise<Executor> {
  const onSetup = (command: string): void => note(`Running setup: ${command}`);
  return new Executor(await openSandbox(mode), memoryBlobs(), { onSetup });
}

/** Prints a line for each scenario as its validation ends, or the JSON of all of them at the end. */
export async function printFindings<Each extends Finding>(
  findings: AsyncIterable<Each> | Iterable<Promise<Each>>,
  format: string,
  faultWord: string,
): Promise<Each[]> {
  const scenarios: Each[] = [];
  for await (const finding of findings) {
    scenarios.push(finding);
    if (format === "json") continue;
    const lines = finding.problems.map((problem) => `\n      ${problem.replaceAll("\n", "\n        ")}`);
    print(plainText(`${(finding.valid ? "ok" : faultWord).padEnd(5)} ${scenarioId(finding)}${lines.join("")}`));
  }
  if (format === "json") printJson({ scenarios });
  return scenarios;
}
