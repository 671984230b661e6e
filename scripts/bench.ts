/** Usage: npm run bench [-- PART ...]. Prints each ratio, and exits 1 if one misses its bound. Use an idle machine. */

import { benchEdit } from "./bench/edit.js";
import { type Figure, figureLine, holds } from "./bench/figure.js";
import { benchReport } from "./bench/report.js";
import { benchStartup } from "./bench/startup.js";
import { benchRepositories, benchScale, benchWaiting, benchWarm } from "./bench/trials.js";

const PARTS: Record<string, () => Figure[] | Promise<Figure[]>> = {
  startup: benchStartup,
  edit: benchEdit,
  report: benchReport,
  warm: benchWarm,
  repositories: benchRepositories,
  waiting: benchWaiting,
  scale: benchScale,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark named ${unknown}. Choose from ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}
for (const name of chosen) {
  for (const figure of (await PARTS[name]?.()) ?? []) {
    console.log(figureLine(figure));
    if (!holds(figure)) process.exitCode = 1;
  }
}
