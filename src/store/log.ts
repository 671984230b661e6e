import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../base/errors.js";
import { exchangeSchema, recordingSchema } from "../schema/recording.js";
import { scoringSchema } from "../schema/scoring.js";
import { isPlainFile } from "./files.js";

const entrySchema = z.discriminatedUnion("type", [
  // Written as soon as a reply arrives, so that an unfinished trial never pays for it again.
  z.object({ type: z.literal("reply"), id: z.string(), index: z.number(), exchange: exchangeSchema }),
  z.object({ type: z.literal("recording"), id: z.string(), recording: recordingSchema }),
  z.object({ type: z.literal("scoring"), id: z.string(), scoring: scoringSchema }),
]);
export type LogEntry = z.infer<typeof entrySchema>;

export function logPath(folder: string): string {
  return join(folder, "trials.jsonl");
}

/** The entries of a run's log, in order. A line that cannot be read is reported and passed over. */
export function* readLog(folder: string, warn: (message: string) => void): Generator<LogEntry> {
  const path = logPath(folder);
  if (!existsSync(path)) return;
  if (!isPlainFile(path)) throw new UserError(`${path} is not a plain file.`);
  let number = 0;
  for (const line of linesOf(path)) {
    number += 1;
    if (line.trim() === "") continue;
    const entry = parseEntry(line.trim());
    if (typeof entry !== "string") yield entry;
    else warn(`trials.jsonl:${number} ${entry}, and was passed over. \`run --resume\` makes up for what it held.`);
  }
}

function parseEntry(line: string): LogEntry | string {
  try {
    const parsed = entrySchema.safeParse(JSON.parse(line));
    const issue = parsed.error?.issues[0];
    return parsed.data ?? `is no valid entry (${issue?.path.join(".")}: ${issue?.message})`;
  } catch {
    return "is cut off or damaged";
  }
}

function* linesOf(path: string): Generator<string> {
  const file = openSync(path, "r");
  try {
    const chunk = Buffer.allocUnsafe(1 << 18);
    const decoder = new TextDecoder();
    let rest = "";
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      const lines = (rest + decoder.decode(chunk.subarray(0, size), { stream: true })).split("\n");
      rest = lines.pop() ?? "";
      yield* lines;
    }
    yield rest;
  } finally {
    closeSync(file);
  }
}
