import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Executor } from "../../src/exec/executor.js";
import { runTests } from "../../src/exec/runners/run-tests.js";
import { UNCONFINED } from "../../src/exec/sandbox/sandbox.js";
import { applyChanges } from "../../src/schema/tree.js";
import { readScenario } from "../../src/store/scenarios.js";
import { descendantsOf } from "../../test/support/processes.js";
import { secondsNow } from "./command.js";
import type { TimedRun } from "./timed-run.js";

const TICKS_PER_SECOND = 100;

/** What a trial costs with no harness around it. */
export interface Floor {
  /** With every core busy. */
  trialsPerSecond: number;
  text: string;
}

/** The tests alone, on each scenario's reference and with no sandbox, plus Aider's own work in a loaded process. */
export async function floorOf({ run, aiderSeconds }: TimedRun): Promise<Floor> {
  const executor = new Executor(UNCONFINED, run.blobs);
  let total = 0;
  for (const { blob } of run.manifest.scenarios) {
    const scenario = readScenario(run.blobs, blob);
    const files = applyChanges(scenario.files, scenario.reference, scenario.tests);
    // The first run finds the toolchain and writes the files.
    await runTests(executor, scenario, files, { fresh: true });
    const started = secondsNow();
    await runTests(executor, scenario, files, { fresh: true });
    total += secondsNow() - started;
  }
  const testSeconds = total / run.manifest.scenarios.length;
  return {
    trialsPerSecond: availableParallelism() / (testSeconds + aiderSeconds),
    text: `${(testSeconds * 1000).toFixed(0)} ms of tests and ${(aiderSeconds * 1000).toFixed(0)} ms of Aider a trial`,
  };
}

/** The mean CPU seconds of a trial in Aider, once `started` trials have begun. Linux adds each to its launcher's account. */
export function aiderCpuSeconds(started: number): number {
  const pythons = descendantsOf(process.pid).filter(({ command }) =>
    /^\S*python\S* \S*launcher\.py warm/.test(command),
  );
  const launchers = pythons.filter(({ parent }) => !pythons.some(({ pid }) => pid === parent));
  const running = pythons.length - launchers.length;
  let ticks = 0;
  for (const { pid } of launchers) {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    const [childrenUser, childrenSystem] = fields.slice(13, 15);
    ticks += Number(childrenUser) + Number(childrenSystem);
  }
  return ticks / TICKS_PER_SECOND / (started - running);
}
