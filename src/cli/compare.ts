import { type Command, Option } from "commander";
import { type CompareOptions, type Comparison, compareRuns, DIMENSIONS } from "../analysis/compare.js";
import { regressions } from "../analysis/gates.js";
import { comparisonOutline } from "../render/comparison-outline.js";
import { markdown } from "../render/markdown.js";
import { renderParts } from "../render/terminal/terminal.js";
import { openRun } from "../store/open.js";
import { addTrialFilters, formatOption, listOf } from "./options.js";
import { EXIT, note, print, printJson, warn } from "./print.js";
import { terminal } from "./terminal.js";

interface Options extends CompareOptions {
  format: "text" | "json" | "md";
  failOnRegression?: boolean;
}

export function define(command: Command): void {
  addTrialFilters(command)
    .argument("[runs...]", "runs' folders, or their names in results/, the older first (default: latest)")
    .addOption(
      new Option("--by <what>", "what to compare (default: runs if several, else what varies)").choices(DIMENSIONS),
    )
    .option(
      "--metric <metric>",
      "pass, first, extracted, checks, checks:TAG or score:NAME (default: pass; against raw, first)",
    )
    .option("--baseline <name>", "compare each of the others with this one (default: every pair)")
    .option(
      "--pool <what>",
      "average over model, prompt or both, in place of keeping them apart",
      listOf(["model", "prompt"]),
    )
    .option(
      "--fail-on-regression",
      "exit 1 if any is conclusively lower than its baseline, or may be once errors are settled; exit 2 if there are too few scenarios to tell",
    )
    .addOption(formatOption(["text", "json", "md"]))
    .action((references: string[], options: Options) => {
      const runs = (references.length > 0 ? references : ["latest"]).map((reference) => openRun(reference));
      const comparison = compareRuns(runs, options);
      printComparison(comparison, options.format);
      const failures = options.failOnRegression ? regressions(comparison) : [];
      for (const failure of failures) note(`gate failed: ${failure}`);
      if (failures.length > 0) process.exitCode = EXIT.gate;
    });
}

/** Markdown is for pasting elsewhere, so it keeps its notes. The others give them on standard error. */
function printComparison(comparison: Comparison, format: Options["format"]): void {
  if (format === "md") {
    print(markdown(comparisonOutline(comparison)));
    return;
  }
  for (const text of comparison.notes) warn(text);
  if (format === "json") printJson(comparison);
  else print(renderParts(comparisonOutline({ ...comparison, notes: [] }), terminal()));
}
