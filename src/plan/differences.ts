import { isDeepStrictEqual } from "node:util";

/**
 * What differs between two settings, a sentence each, named as flags are. Prices change no trial, and are passed over.
 * `{ maxTokens: 8 }` and `{ maxTokens: 5 }` give "max-tokens was 8, and is now 5".
 */
export function differencesOf(was: unknown, now: unknown, path = ""): string[] {
  if (isDeepStrictEqual(was, now) || /(^|\.)prices$/.test(path)) return [];
  if (isRecord(was) && isRecord(now)) {
    // Key by key, since JSON leaves out those that are `undefined`.
    const keys = [...new Set([...Object.keys(was), ...Object.keys(now)])];
    const found = keys.flatMap((key) =>
      differencesOf(was[key], now[key], path ? `${path}.${flagOf(key)}` : flagOf(key)),
    );
    return "blob" in was && found.length > 0 ? [`${path} has changed`] : found;
  }
  if (Array.isArray(was) && Array.isArray(now) && was.length === now.length && was.every(isRecord)) {
    return was.flatMap((item, index) => differencesOf(item, now[index], `${path}.${item.name ?? index + 1}`));
  }
  return [`${path} was ${shown(was)}, and is now ${shown(now)}`];
}

/** A key may also be a file's name, which stays as it is. */
function flagOf(key: string): string {
  return /^[a-z]+[A-Z][a-z]+$/.test(key) ? key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`) : key;
}

function shown(value: unknown): string {
  if (value === undefined) return "not set";
  if (isRecord(value) && "blob" in value) return "a file";
  return JSON.stringify(value).slice(0, 80);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
