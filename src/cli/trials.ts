import type { Command } from "commander";
import { notesOn } from "../analysis/notes.js";
import { trialRow } from "../analysis/rows.js";
import { csv } from "../render/csv.js";
import { trialList } from "../render/sections/trial-list.js";
import { JSON_VERSION } from "../schema/run.js";

import { openRun } from "../store/open.js";
import { selectTrials, type TrialFilters } from "../store/select.js";
import { addTrialFilters, formatOption } from "./options.js";
import { note, print, printJson, useColor, warn } from "./print.js";

export function define(command: Command): void {
  addTrialFilters(command)
    .argument("[run]", "a run's folder, or its name in results/", "latest")
    .addOption(formatOption(["text", "json", "csv"]))
    .action((reference: string, options: TrialFilters & { format: "text" | "json" | "csv" }) => {
      const run = openRun(reference);
      const trials = selectTrials(run.trials, options).map(trialRow);
      for (const { kind, text } of notesOn(run, trials, options)) {
        if (kind === "scripted" || kind === "unfinished" || kind === "folder") warn(text);
      }
      if (options.format === "json") printJson({ formatVersion: JSON_VERSION, trials });
      else if (options.format === "csv") print(csv(trials));
      else if (trials.length === 0) note(`None of the run's ${run.trials.length} trials matches.`);
      else print(trialList(trials, { color: useColor(), width: process.stdout.columns || Infinity }));
    });
}
