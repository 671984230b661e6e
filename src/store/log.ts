import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../base/errors.js";
import { exchangeSchema, recordingSchema } from "../schema/recording.js";
import { scoringSchema } from "../schema/scoring.js";
import { isPlainFile } from "./files.js";
import { readLines, readSpan, type Span } from "./lines.js";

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
export function* readLog(folder: string, warn: (message: string) => void): Generator<LogEntry & { span: Span }> {
  const path = logPath(folder);
  if (!existsSync(path)) return;
  if (!isPlainFile(path)) throw new UserError(`${path} is not a plain file.`);
  let number = 0;
  for (const { text, span } of readLines(path)) {
    number += 1;
    if (text.trim() === "") continue;
    const entry = parseEntry(text);
    if (typeof entry !== "string") yield { ...entry, span };
    else warn(`trials.jsonl:${number} ${entry}, and was passed over. \`run --resume\` makes up for what it held.`);
  }
}

/** Reads an entry again, from the place where `readLog` found it. */
export function readEntry<Type extends LogEntry["type"]>(
  folder: string,
  type: Type,
  span: Span,
): Extract<LogEntry, { type: Type }> {
  const entry = parseEntry(readSpan(logPath(folder), span));
  if (typeof entry !== "string" && entry.type === type) return entry as Extract<LogEntry, { type: Type }>;
  throw new UserError(`${logPath(folder)} was changed while it was read. Try again.`);
}

/** Text says what is wrong with the line. */
function parseEntry(line: string): LogEntry | string {
  try {
    const parsed = entrySchema.safeParse(JSON.parse(line.trim()));
    const issue = parsed.error?.issues[0];
    return parsed.data ?? `is no valid entry (${issue?.path.join(".")}: ${issue?.message})`;
  } catch {
    return "is cut off or damaged";
  }
}
