import { readFileSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";

const TICK_MS = 100;

/** However busy the machine is, a limit stretches no further than this many times. */
const MOST_STRETCH = 20;

/**
 * Calls `expire` once a command has had `seconds` of an idle machine's time, and returns what cancels that.
 * While more tasks want to run than there are cores, the clock slows in step, so load alone causes no timeout.
 */
export function startLoadAdjustedTimeout(
  seconds: number,
  expire: () => void,
  load: () => number = tasksPerCore,
): () => void {
  let left = seconds * 1000;
  // Counting ticks, not reading the time, leaves out a laptop's sleep and this process's own stalls.
  const timer = setInterval(() => {
    left -= TICK_MS / Math.min(MOST_STRETCH, Math.max(1, load()));
    if (left > 0) return;
    clearInterval(timer);
    expire();
  }, TICK_MS);
  return () => clearInterval(timer);
}

function tasksPerCore(): number {
  try {
    // The fourth field counts the tasks that can run at this instant, this reader among them.
    const runnable = Number.parseInt(readFileSync("/proc/loadavg", "utf8").split(" ")[3] ?? "", 10) - 1;
    return (runnable || 0) / availableParallelism();
  } catch {
    return (loadavg()[0] ?? 0) / availableParallelism();
  }
}
