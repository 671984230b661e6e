import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { type Gates, gateFailures } from "../analysis/gates.js";
import { buildReport, type Report } from "../analysis/report.js";
import { markdown } from "../render/markdown.js";
import { reportOutline } from "../render/report-outline.js";
import type { TerminalOptions } from "../render/terminal/paint.js";
import { textReport } from "../render/terminal/text.js";
import type { RunSource } from "../schema/run.js";
import { streamRun } from "../store/open.js";
import { refusePublished } from "../store/published.js";
import type { TrialFilters } from "../store/select.js";
import { addTrialFilters, formatOption } from "./options.js";
import { EXIT, note, print, warn } from "./print.js";
import { terminal } from "./terminal.js";

export function define(command: Command): void {
  addTrialFilters(command)
    .argument("[run]", "a run's folder, or its name in results/", "latest")
    .addOption(formatOption(Object.keys(FORMATS)))
    .option("-o, --output <file>", "write to this file; without --format, its extension chooses one")
    .option(
      "--fail-under <rate>",
      "exit 1 if any model, arm and prompt passes less, such as 0.8 or 80%; errors count as failures",
      rate,
    )
    .option(
      "--max-format <rate>",
      "exit 1 if any loses right code in a greater share of trials; errors and undetermined trials count as lost",
      rate,
    )
    .action((reference: string, options: Options) => {
      const implied = command.getOptionValueSource("format") === "default" && formatOfFile(options.output);
      return writeReport(streamRun(reference), { ...options, format: implied || options.format });
    });
}

interface Options extends TrialFilters, Gates {
  format: keyof typeof FORMATS;
  output?: string;
}

interface Format {
  /** Those of the files that it is chosen for. */
  extensions: string[];
  /** The format has no place where a reader would see the notes, so they go to standard error. */
  hidesNotes?: boolean;
  render(
    report: Report,
    from: { run: RunSource; filters: TrialFilters; screen: TerminalOptions },
  ): string | Promise<string>;
}

const FORMATS = {
  text: { extensions: [], render: (report, { screen }) => textReport(report, screen) },
  json: { extensions: [".json"], render: (report) => `${JSON.stringify(report, null, 2)}\n` },
  md: { extensions: [".md"], render: (report) => markdown(reportOutline(report)) },
  csv: {
    extensions: [".csv"],
    hidesNotes: true,
    render: async (report) => (await import("../render/csv.js")).csv(report.trials),
  },
  junit: {
    extensions: [".xml"],
    hidesNotes: true,
    render: async (report) => (await import("../render/junit.js")).junit(report),
  },
  html: {
    extensions: [".html"],
    render: async (_, { run, filters }) => (await import("../render/html/page.js")).htmlReport(run, filters),
  },
  aider: {
    extensions: [".yml", ".yaml"],
    hidesNotes: true,
    render: async (report) => (await import("../render/leaderboard.js")).leaderboard(report),
  },
} satisfies Record<string, Format>;

async function writeReport(run: RunSource, options: Options): Promise<void> {
  const { output } = options;
  const format: Format = FORMATS[options.format];
  if (output) refusePublished(dirname(output));
  const report = buildReport(run, options);
  const text = await format.render(report, { run, filters: options, screen: output ? {} : terminal() });
  if (output) {
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(output, text);
    note(`Wrote ${output}`);
  } else print(text);
  if (format.hidesNotes) {
    for (const caveat of report.notes) warn(caveat.text);
  }
  const failures = gateFailures(report, options);
  for (const failure of failures) note(`gate failed: ${failure}`);
  if (failures.length > 0) process.exitCode = EXIT.gate;
}

function formatOfFile(file = ""): Options["format"] | undefined {
  const formats = Object.entries(FORMATS) as [Options["format"], Format][];
  return formats.find(([, { extensions }]) => extensions.includes(extname(file).toLowerCase()))?.[0];
}

function rate(value: string): number {
  const [, number, percent] = /^\s*(\d+\.?\d*|\.\d+)\s*(%?)\s*$/.exec(value) ?? [];
  const fraction = Number(number) / (percent ? 100 : 1);
  if (fraction <= 1) return fraction;
  throw new InvalidArgumentError("Expected a fraction from 0 to 1, such as 0.8, or a percentage, such as 80%.");
}
