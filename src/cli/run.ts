import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { buildReport } from "../analysis/report.js";
import { count, shellWord } from "../base/plain-text.js";
import type { RunRequest } from "../plan/request.js";
import { textReport } from "../render/terminal/text.js";
import { runTrials } from "../runner/run.js";
import { shownPath } from "../scenario/user-text.js";
import { plannedTrials } from "../schema/run.js";
import { EXIT, note, print, printJson } from "./print.js";
import { Progress } from "./progress.js";
import { addRunOptions } from "./run-options.js";
import { terminal } from "./terminal.js";

export function define(command: Command): void {
  addRunOptions(command).action(
    async (scenarios: string[], options: RunRequest & { dryRun?: boolean; format: string }) => {
      const request = { ...options, scenarios };
      const json = options.format === "json";
      await (options.dryRun ? (await import("./dry-run.js")).dryRun(request, json) : run(request, json));
    },
  );
}

async function run(request: RunRequest, json: boolean): Promise<void> {
  const progress = new Progress();
  let resume: string | undefined;
  // However the process ends before the run does, by Ctrl-C or a full disk, this is the last thing that it says.
  process.once("exit", () => resume && progress.note(`\nThe run is not finished. To go on with it:\n  ${resume}`));
  const { run: result, stopped } = await runTrials(request, {
    note: progress.note,
    warn: progress.warn,
    started({ folder, planned, verdicts }) {
      resume = resumeCommand(request, folder);
      note(
        `Running ${count(planned - verdicts.size, "trial")}${verdicts.size > 0 ? ` of ${planned}` : ""} into ${shownPath(folder)}.`,
      );
      progress.start(planned, verdicts.values());
    },
    scored: ({ job }, { verdict, reason }) => progress.add(job.id, verdict, reason),
  }).finally(() => progress.stop());

  const report = buildReport(result);
  if (json) printJson(report);
  else print(`\n${textReport(report, { ...terminal(), brief: true })}`);
  const page = join(result.folder, "report.html");
  if (existsSync(page)) note(`\nThe full report: ${shownPath(page)}`);
  const errors = result.trials.filter(({ scoring }) => scoring.verdict === "error").length;
  if (stopped) note(`Stopped at --${stopped}.`);
  if (errors > 0) note(`${count(errors, "trial")} ended in error, and will be run again from the replies so far.`);
  if (errors > 0) process.exitCode = EXIT.errors;
  else if (result.trials.length >= plannedTrials(result.manifest)) resume = undefined;
}

/** The command as it was given, since the settings that belong to this machine are not stored. */
function resumeCommand({ out, resume }: RunRequest, folder: string): string {
  const given = process.argv
    .slice(2)
    .map((word) => word.replace(/^((?:--queue=)?rediss?:\/\/[^:@/]*:).*@/, "$1PASSWORD@"));
  const words = [...given, ...(out === undefined ? ["--out", shownPath(folder)] : []), ...(resume ? [] : ["--resume"])];
  return `${process.env.PATCHBENCH_COMMAND ?? "patchbench"} ${words.map(shellWord).join(" ")}`;
}
