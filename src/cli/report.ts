import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { type Gates, gateFailures } from "../analysis/gates.js";
import { buildReport, type Report } from "../analysis/report.js";
import { markdown } from "../render/markdown.js";
import { outline } from "../render/outline.js";
import type { TerminalOptions } from "../render/terminal/paint.js";
import { textReport } from "../render/terminal/text.js";
import type { Run } from "../schema/run.js";
import { openRun } from "../store/open.js";
import type { TrialFilters } from "../store/select.js";
import { addTrialFilters, formatOption } from "./options.js";
import { EXIT, note, print, warn } from "./print.js";
import { terminal } from "./terminal.js";

type Render = (report: Report, run: Run, screen: TerminalOptions) => string | Promise<string>;

const FORMATS = {
  text: (report, _, screen) => textReport(report, screen),
  json: (report) => `${JSON.stringify(report, null, 2)}\n`,
  md: (report) => markdown(outline(report)),
  csv: async (report) => (await import("../render/csv.js")).csv(report.trials),
  junit: async (report) => (await import("../render/junit.js")).junit(report),
  html: async (report, run) => (await import("../render/html/page.js")).htmlReport(run, report),
  aider: async (report) => (await import("../render/leaderboard.js")).leaderboard(report),
} satisfies Record<string, Render>;
type Format = keyof typeof FORMATS;

const BY_EXTENSION: Readonly<Record<string, Format>> = {
  ".json": "json",
  ".md": "md",
  ".csv": "csv",
  ".xml": "junit",
  ".html": "html",
  ".yml": "aider",
  ".yaml": "aider",
};

interface Options extends TrialFilters, Gates {
  format: Format;
  output?: string;
}

export function define(command: Command): void {
  addTrialFilters(command)
    .argument("[run]", "a run's folder, or its name in results/", "latest")
    .addOption(formatOption(Object.keys(FORMATS)))
    .option("-o, --output <file>", "write to this file; without --format, its extension chooses one")
    .option("--fail-under <rate>", "exit 1 if any model, arm and prompt passes less, such as 0.8 or 80%", rate)
    .option("--max-format <rate>", "exit 1 if any loses more trials than this to the edit format", rate)
    .action(async (reference: string, options: Options) => {
      const { output } = options;
      const implied =
        output && command.getOptionValueSource("format") === "default" && BY_EXTENSION[extname(output).toLowerCase()];
      const format = implied || options.format;
      const run = openRun(reference);
      const report = buildReport(run, options);
      const text = await FORMATS[format](report, run, output ? {} : terminal());
      if (output) {
        mkdirSync(dirname(output), { recursive: true });
        writeFileSync(output, text);
        note(`Wrote ${output}`);
      } else print(text);
      // These formats have no place for them.
      if (["csv", "junit", "aider"].includes(format)) for (const { text: caveat } of report.notes) warn(caveat);
      const failures = gateFailures(report, options);
      for (const failure of failures) note(`gate failed: ${failure}`);
      if (failures.length > 0) process.exitCode = EXIT.gate;
    });
}

function rate(value: string): number {
  const [, number, percent] = /^\s*(\d+\.?\d*|\.\d+)\s*(%?)\s*$/.exec(value) ?? [];
  const fraction = Number(number) / (percent ? 100 : 1);
  if (fraction <= 1) return fraction;
  throw new InvalidArgumentError("Expected a fraction from 0 to 1, such as 0.8, or a percentage, such as 80%.");
}
