import { LRUCache } from "lru-cache";
import type { Logger } from "../base/logger.js";

/** Says the same thing at most once in ten minutes, for loops that meet one condition again and again. */
export function throttledLogger(logger: Logger): Logger {
  const said = new LRUCache<string, true>({ max: 1000, ttl: 600_000 });
  const once = (say: (message: string) => void) => (message: string) => {
    if (said.has(message)) return;
    said.set(message, true);
    say(message);
  };
  return { note: once(logger.note), warn: once(logger.warn) };
}
