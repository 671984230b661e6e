import type { TerminalOptions } from "../render/terminal/paint.js";
import { useColor } from "./print.js";

/** How to lay out standard output. Lines longer than 120 columns are hard to read, however wide the window. */
export function terminal(): TerminalOptions {
  return { color: useColor(), width: Math.min(120, Math.max(40, process.stdout.columns || 80)) };
}
