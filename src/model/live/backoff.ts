import { UserError } from "../../base/errors.js";

const DEFAULT_DELAYS = [1, 2, 4, 8, 16, 30];

/** A server that asks for a longer wait has run out of quota for the hour or the day. */
export const LONGEST_WAIT_MS = 300_000;

/** The waits between attempts. Their number is the number of retries. */
export function retryDelaysMs(env = process.env): number[] {
  const given = env.PATCHBENCH_RETRY_DELAYS?.trim();
  if (given === "none") return [];
  const seconds = given
    ? given
        .split(",")
        .filter((part) => part.trim() !== "")
        .map(Number)
    : DEFAULT_DELAYS;
  if (!seconds.every((delay) => delay >= 0 && delay <= 86_400)) {
    throw new UserError(
      `PATCHBENCH_RETRY_DELAYS is "${given}". Give seconds with commas between, such as 1,5,30, or "none".`,
    );
  }
  return seconds.map((delay) => delay * 1000);
}

/** The wait that a response asks for: in seconds, as a date, or in OpenAI's header of milliseconds. */
export function retryAfterMs(header: (name: string) => string | undefined, now = Date.now()): number {
  const after = header("retry-after") ?? "";
  const waits = [Number(header("retry-after-ms")), Number(after) * 1000, Date.parse(after) - now];
  return Math.max(0, waits.find(Number.isFinite) ?? 0);
}
