import type { Command } from "commander";
import { commandLine } from "../analysis/command-line.js";
import { count } from "../base/plain-text.js";
import type { RunRequest } from "../plan/request.js";
import { runTrials } from "../run.js";
import { shownPath } from "../scenario/user-text.js";
import { plannedTrials } from "../schema/run.js";
import { printRunResult, progressWatcher } from "./follow-run.js";
import { EXIT, note } from "./print.js";
import { Progress } from "./progress.js";
import { addRunOptions } from "./run-options.js";

export function define(command: Command): void {
  addRunOptions(command).action(
    async (scenarios: string[], options: RunRequest & { dryRun?: boolean; format: string }) => {
      const request = { ...options, scenarios };
      const json = options.format === "json";
      if (!options.dryRun) return runCommand(request, json);
      const { dryRun } = await import("./dry-run.js");
      return dryRun(request, json);
    },
  );
}

async function runCommand(request: RunRequest, json: boolean): Promise<void> {
  const progress = new Progress();
  const watcher = progressWatcher(progress);
  let resume: string | undefined;
  // However the process ends before the run does, by Ctrl-C or a full disk, this is the last thing that it says.
  process.once("exit", () => resume && progress.note(`\nThe run is not finished. To go on with it:\n  ${resume}`));
  const { run, stopped } = await runTrials(request, {
    ...watcher,
    started(start) {
      resume = resumeCommand(request, start.folder);
      watcher.started(start);
    },
  }).finally(() => progress.stop());

  const errors = printRunResult(run, json);
  if (stopped) note(`Stopped at --${stopped}.`);
  if (errors > 0) {
    note(`${count(errors, "trial")} ended in error, and will be run again from the replies so far.`);
    process.exitCode = EXIT.errors;
  } else if (run.trials.length >= plannedTrials(run.manifest)) {
    resume = undefined;
  }
}

/** The command as it was given, since the settings that belong to this machine are not stored. */
function resumeCommand({ out, resume }: RunRequest, folder: string): string {
  const words = process.argv.slice(2).map(withoutRedisPassword);
  if (out === undefined) words.push("--out", shownPath(folder));
  if (!resume) words.push("--resume");
  return commandLine(words);
}

function withoutRedisPassword(word: string): string {
  return word.replace(/^((?:--queue=)?rediss?:\/\/[^:@/]*:).*@/, "$1PASSWORD@");
}
