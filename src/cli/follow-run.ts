import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildReport } from "../analysis/report.js";
import { count } from "../base/plain-text.js";
import { textReport } from "../render/terminal/text.js";
import type { Watcher } from "../runner/run-folder.js";
import { shownPath } from "../scenario/user-text.js";
import type { Run } from "../schema/run.js";
import { note, print, printJson } from "./print.js";
import type { Progress } from "./progress.js";
import { terminal } from "./terminal.js";

/** Shows a run's trials as they finish. */
export function progressWatcher(progress: Progress): Watcher {
  return {
    note: progress.note,
    warn: progress.warn,
    started({ folder, planned, verdicts }) {
      const share = verdicts.size > 0 ? ` of ${planned}` : "";
      note(`Running ${count(planned - verdicts.size, "trial")}${share} into ${shownPath(folder)}.`);
      progress.start(planned, verdicts.values());
    },
    scored: ({ job }, { verdict, reason }) => progress.add(job.id, verdict, reason),
  };
}

/** Prints the brief report with which a run ends. Returns how many trials ended in error. */
export function printRunResult(run: Run, json: boolean): number {
  const report = buildReport(run);
  if (json) printJson(report);
  else print(`\n${textReport(report, { ...terminal(), brief: true })}`);
  const page = join(run.folder, "report.html");
  if (existsSync(page)) note(`\nThe full report: ${shownPath(page)}`);
  return run.trials.filter(({ scoring }) => scoring.verdict === "error").length;
}
