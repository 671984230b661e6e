import { renderParts } from "../render/terminal/terminal.js";
import { measureRepairGain } from "../replay/repair-gain.js";
import { repairGainOutline } from "../replay/repair-gain-text.js";
import type { ReplayRequest } from "../replay/replay.js";
import { JSON_VERSION, type Run } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import { EXIT, print, printJson } from "./print.js";
import { Progress } from "./progress.js";
import { terminal } from "./terminal.js";

/** `replay --repair`. */
export async function replayWithRepair(
  run: Run,
  trials: Trial[],
  options: ReplayRequest & { format: "text" | "json" },
): Promise<void> {
  const progress = new Progress();
  const gain = await measureRepairGain(run, trials, options, {
    note: progress.note,
    warn: progress.warn,
    start: (total) => progress.start(total),
    replayed: ({ id, verdict, reason }) => progress.add(id, verdict, reason),
  }).finally(() => progress.stop());
  if (options.format === "json") printJson({ formatVersion: JSON_VERSION, ...gain });
  else print(renderParts(repairGainOutline(gain), terminal()));
  process.exitCode = gain.trials.some(({ verdict }) => verdict === "error") ? EXIT.errors : EXIT.done;
}
