import type { Command } from "commander";
import { markdown } from "../render/markdown.js";
import { renderParts } from "../render/terminal/terminal.js";
import { trialDetail } from "../render/trial/detail.js";
import { trialOutline } from "../render/trial/outline.js";
import { openRun } from "../store/open.js";
import { findTrial, selectTrials, type TrialFilters } from "../store/select.js";
import { addTrialFilters, formatOption } from "./options.js";
import { print, printJson, warn } from "./print.js";
import { terminal } from "./terminal.js";

interface Options extends TrialFilters {
  format: "text" | "json" | "md";
  full?: boolean;
}

export function define(command: Command): void {
  addTrialFilters(command)
    .usage("[options] [run] <trial>")
    .argument("<run>", "a run's folder, or its name in results/; the latest if left out")
    .argument("[trial]", "a trial's id, or a start of it that no other has")
    .option("--full", "add the requests, the reasoning and the test output, and shorten nothing")
    .addOption(formatOption(["text", "json", "md"]))
    .action(async (first: string, second: string | undefined, options: Options) => {
      const run = openRun(second === undefined ? "latest" : first);
      for (const warning of run.warnings) warn(warning);
      const trial = findTrial(selectTrials(run.trials, options), second ?? first);
      const detail = await trialDetail(trial, run.blobs, run.folder);
      if (options.format === "json") return printJson(detail);
      const parts = trialOutline(detail, options.full ?? false);
      print(options.format === "md" ? markdown(parts) : renderParts(parts, terminal()));
    });
}
