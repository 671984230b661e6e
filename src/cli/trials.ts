import type { Command } from "commander";
import { type Note, notesOn } from "../analysis/notes.js";
import { readRows } from "../analysis/run-rows.js";
import { csv } from "../render/csv.js";
import { trialList } from "../render/terminal/trial-list.js";
import { JSON_VERSION } from "../schema/run.js";
import { streamRun } from "../store/open.js";
import type { TrialFilters } from "../store/select.js";
import { addTrialFilters, formatOption } from "./options.js";
import { note, print, printJson, useColor, warn } from "./print.js";

/** The other notes are about rates, which a list has none of. */
const NOTES_ON_LIST = new Set<Note["kind"]>(["scripted", "unfinished", "no-blame", "folder"]);

export function define(command: Command): void {
  addTrialFilters(command)
    .argument("[run]", "a run's folder, or its name in results/", "latest")
    .addOption(formatOption(["text", "json", "csv"]))
    .action((reference: string, options: TrialFilters & { format: "text" | "json" | "csv" }) => {
      const read = readRows(streamRun(reference), options);
      const trials = read.rows;
      for (const { kind, text } of notesOn(read)) {
        if (NOTES_ON_LIST.has(kind)) warn(text);
      }
      if (options.format === "json") printJson({ formatVersion: JSON_VERSION, trials });
      else if (options.format === "csv") print(csv(trials));
      else if (trials.length === 0) note(`None of the run's ${read.finished} trials matches.`);
      else print(trialList(trials, { color: useColor(), width: process.stdout.columns || Infinity }));
    });
}
