/** `npm run bench -- --help`. Prints each ratio, and exits 1 if one misses its bound. Use an idle machine. */

import { Argument, Command } from "commander";
import { benchEdit } from "./bench/edit.js";
import { type Figure, figureLine, holds } from "./bench/figure.js";
import { benchLargeRepository } from "./bench/large-repository.js";
import { benchPeer, type PeerOptions } from "./bench/peer.js";
import { benchRepair } from "./bench/repair.js";
import { benchReport } from "./bench/report.js";
import { benchRescore } from "./bench/rescore.js";
import { benchStartup } from "./bench/startup.js";
import { benchRepositories, benchScale, benchSmallFiles, benchWaiting } from "./bench/trials.js";

type Part = (options: PeerOptions) => Figure[] | Promise<Figure[]>;

const GROUPS: Record<string, Record<string, Part>> = {
  speed: {
    repositories: benchRepositories,
    warm: benchSmallFiles,
    peer: benchPeer,
    waiting: benchWaiting,
    large: benchLargeRepository,
    rescore: benchRescore,
  },
  commands: { startup: benchStartup, edit: benchEdit, report: benchReport, repair: benchRepair },
  growth: { scale: benchScale },
};
const PARTS: Record<string, Part> = Object.assign({}, ...Object.values(GROUPS));

const groupLines = Object.entries(GROUPS).map(([group, parts]) => `  ${group}: ${Object.keys(parts).join(", ")}`);
await new Command("npm run bench --")
  .addArgument(
    new Argument("[names...]", "groups or parts; all by default").choices(Object.keys({ ...GROUPS, ...PARTS })),
  )
  .option("--aider-checkout <folder>", "for peer: a clone of Aider-AI/aider")
  .option("--polyglot <folder>", "for peer: a clone of Aider-AI/polyglot-benchmark")
  .option("--peer-python <path>", "for peer: a Python with Aider and what its benchmark script imports")
  .addHelpText("after", `\nGroups:\n${groupLines.join("\n")}`)
  .action(runParts)
  .parseAsync();

async function runParts(names: string[], options: PeerOptions): Promise<void> {
  const wanted = names.length > 0 ? names : Object.keys(GROUPS);
  const parts = new Set(wanted.flatMap((name) => Object.keys(GROUPS[name] ?? { [name]: true })));
  for (const name of parts) {
    for (const figure of (await PARTS[name]?.(options)) ?? []) {
      console.log(figureLine(figure));
      if (!holds(figure)) process.exitCode = 1;
    }
  }
}
