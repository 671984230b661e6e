import { appendFileSync, existsSync, rmSync } from "node:fs";
import { draftPath } from "./files.js";
import { readLines } from "./lines.js";
import { type LogEntry, logPath } from "./log.js";
import type { RunWriter } from "./writer.js";

/** Log entries that wait in a file of their own, so that a command that is stopped halfway adds none of them. */
export class StagedEntries {
  readonly #path: string;

  constructor(private readonly writer: RunWriter) {
    this.#path = draftPath(logPath(writer.folder));
  }

  add(entry: LogEntry): void {
    appendFileSync(this.#path, `${JSON.stringify(entry)}\n`);
  }

  appendAll(): void {
    if (!existsSync(this.#path)) return;
    for (const { text } of readLines(this.#path)) {
      if (text !== "") this.writer.append(JSON.parse(text) as LogEntry);
    }
  }

  discard(): void {
    rmSync(this.#path, { force: true });
  }
}
