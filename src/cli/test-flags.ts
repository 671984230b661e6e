import { type Command, InvalidArgumentError } from "commander";
import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import type { Basis } from "../history/repository/basis.js";
import type { Tester } from "../history/test-copy/tester.js";
import { duration, sandboxOption, wholeNumber } from "./options.js";
import { note } from "./print.js";

/** `--test` and its settings, which `explain` and `fix` share. */
export interface TestFlags {
  test?: string;
  timeout: number;
  memory: number;
  sandbox: SandboxMode;
}

export function addTestOptions(command: Command, description: string): Command {
  return command
    .option("--test <command>", description, nonEmpty)
    .option("--timeout <time>", "for each run of --test, in seconds or as 10m", duration, 300)
    .option("--memory <MiB>", "for each process of --test", wholeNumber(16), 4096)
    .addOption(sandboxOption());
}

/** Stops where there is no sandbox for the model's code, unless the user has turned it off. */
export async function openTesterFor(root: string, basis: Basis, flags: TestFlags): Promise<Tester> {
  const { test: command = "", timeout, memory } = flags;
  const { openSandbox } = await import("./sandbox.js");
  const { openTester } = await import("../history/test-copy/tester.js");
  const sandbox = await openSandbox(flags.sandbox);
  return openTester({ root, basis, command, sandbox, limits: { timeout, memory }, note });
}

function nonEmpty(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("Expected a command.");
  return value;
}
