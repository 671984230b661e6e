import type { Command } from "commander";
import { count } from "../base/plain-text.js";
import { aside, type Cell, type Part, verdictTone } from "../render/parts.js";
import { renderParts } from "../render/terminal/terminal.js";
import { type Rescore, type RescoreRequest, rescore } from "../replay/rescore.js";
import { JSON_VERSION } from "../schema/run.js";
import { addTrialFilters, formatOption, repeated, sandboxOption } from "./options.js";
import { EXIT, print, printError, printJson } from "./print.js";
import { Progress } from "./progress.js";
import { terminal } from "./terminal.js";

export function define(command: Command): void {
  addTrialFilters(command)
    .argument("[run]", "a run's folder, or its name in results/", "latest")
    .option("--scenarios <path>", "a scenario or suite with corrected tests; may be repeated", repeated)
    .addOption(sandboxOption())
    .option("--allow-setup", "run the setup commands of a run made elsewhere, which have the network")
    .addOption(formatOption())
    .action(async (reference: string, options: RescoreRequest & { format: string }) => {
      const progress = new Progress();
      const result = await rescore(reference, options, {
        note: progress.note,
        warn: progress.warn,
        started: (trials) => progress.start(trials),
        scored: ({ job }, { verdict, reason }) => progress.add(job.id, verdict, reason),
      }).finally(() => progress.stop());
      if (options.format === "json") printJson({ formatVersion: JSON_VERSION, ...result });
      else print(renderParts(outline(result), terminal()));
      for (const { id, reason } of result.failed) printError(`${id} keeps its earlier scoring. ${reason}`);
      if (result.failed.length > 0) process.exitCode = EXIT.errors;
    });
}

function outline({ corrected, trials }: Rescore): Part[] {
  const cell = (verdict = "unscored"): Cell => ({ text: verdict, tone: verdictTone(verdict) });
  const rows = trials
    .filter(({ changed }) => changed)
    .map(({ id, before, verdict, firstVerdict }) => [
      id,
      ...[before?.verdict, verdict, before?.firstVerdict, firstVerdict].map(cell),
    ]);
  const header = ["trial", "before", "after", "first attempt before", "first attempt after"];
  return [
    ...(corrected.length > 0 ? [aside(`Corrected: ${corrected.join(", ")}.`)] : []),
    ...(rows.length > 0 ? [{ kind: "table" as const, header, rows }] : []),
    {
      kind: "text",
      text: `${rows.length} of ${count(trials.length, "trial")} changed. The log keeps the earlier scorings.`,
    },
  ];
}
