import type { Command } from "commander";
import { count } from "../base/plain-text.js";
import { type ImportRequest, importBenchmark, leftOutLines } from "../history/import/import.js";
import { printRunResult, progressWatcher } from "./follow-run.js";
import { duration, formatOption, list, sandboxOption, wholeNumber } from "./options.js";
import { EXIT, note, warn } from "./print.js";
import { Progress } from "./progress.js";

type Options = Omit<ImportRequest, "folder"> & { format: "text" | "json" };

export function define(command: Command): void {
  command
    .argument("<dir>", "a folder that Aider's benchmark wrote; every attempt under it is imported")
    .requiredOption("--exercises <dir>", "the clone of polyglot-benchmark, or of an Exercism track, that it ran on")
    .option("--exercise <names>", "only these exercises", list)
    .option("--out <dir>", "the new run's folder (default: one in results/, named after the time)")
    .option("--aider <path>", "your own Aider, in place of the pinned one")
    .option("--timeout <time>", "for one run of an exercise's tests (default: 180 s, as in the benchmark)", duration)
    .option("-j, --jobs <number>", "attempts at a time (default: up to two more than the processors)", wholeNumber(1))
    .addOption(sandboxOption())
    .addOption(formatOption())
    .action(importCommand);
}

async function importCommand(folder: string, options: Options): Promise<void> {
  const progress = new Progress();
  const importing = importBenchmark({ ...options, folder }, progressWatcher(progress));
  const { run, leftOut, otherwiseApplied } = await importing.finally(() => progress.stop());
  const errors = printRunResult(run, options.format === "json");
  if (leftOut.length > 0) {
    note([`\n${count(leftOut.length, "attempt")} could not be imported:`, ...leftOutLines(leftOut)].join("\n"));
  }
  if (otherwiseApplied.length > 0) {
    warn(
      `In ${count(otherwiseApplied.length, "attempt")}, Aider does not apply the same replies as it did then. Is --exercises at the commit that the benchmark ran on?\n  ${otherwiseApplied.join("\n  ")}`,
    );
  }
  if (errors > 0) {
    note(`${count(errors, "trial")} ended in error.`);
    process.exitCode = EXIT.errors;
  }
}
