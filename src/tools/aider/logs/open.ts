import { statSync } from "node:fs";
import { UserError } from "../../../base/errors.js";
import { readChatHistory } from "./chat-history.js";
import { CHAT_START, isOwnLine } from "./chat-lines.js";
import type { Exchange } from "./exchange.js";
import { Lines } from "./lines.js";
import { LOG_HEADER, readLlmLog } from "./llm-log.js";

export interface Log {
  path: string;
  kind: "chat" | "llm";
  /** Streams the file. Call it once. */
  exchanges(): Generator<Exchange>;
}

/** One of Aider's two kinds of log, told apart by what it holds. */
export function openLog(path: string): Log {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UserError(`${path} ${stats ? "is a folder" : "does not exist"}.`);
  const start = new Lines(path);
  const sign = start.find((line) => LOG_HEADER.test(line) || CHAT_START.test(line) || isOwnLine(line));
  const kind = LOG_HEADER.test(start.peek(Math.max(0, sign)) ?? "") ? "llm" : "chat";
  const isEmpty = start.find((line) => line.trim() !== "") === -1;
  // A pipe cannot be opened again; thousands of files cannot all stay open.
  const pipe = stats.isFile() ? undefined : start;
  if (!pipe || sign === -1) start.close();
  if (sign === -1) {
    throw new UserError(
      `${path} ${isEmpty ? "is empty" : "is not an Aider history"}. Expected a chat history, such as .aider.chat.history.md, or a log written with --llm-history-file.`,
    );
  }
  return { path, kind, exchanges: streamer(path, kind, pipe) };
}

function streamer(path: string, kind: Log["kind"], pipe: Lines | undefined): Log["exchanges"] {
  return function* () {
    const lines = pipe ?? new Lines(path);
    try {
      yield* kind === "llm" ? readLlmLog(lines) : readChatHistory(lines);
    } finally {
      lines.close();
    }
  };
}
