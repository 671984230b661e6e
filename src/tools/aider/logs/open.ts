import { statSync } from "node:fs";
import { UserError } from "../../../base/errors.js";
import { readChatHistory } from "./chat-history.js";
import { CHAT_START, isAiderLine } from "./chat-layout.js";
import type { Speakers } from "./chat-session.js";
import { Lines } from "./lines.js";
import { LOG_HEADER, readLlmLog } from "./llm-log.js";
import type { Gap, LoggedReply } from "./logged-reply.js";

export interface Log {
  path: string;
  kind: "chat" | "llm";
  /** Streams the file. A pipe can be read only once. */
  replies(onGap?: (gap: Gap) => void): Generator<LoggedReply>;
}

/** One of Aider's two kinds of log, told apart by what it holds. `speakers` reply where a chat announces nobody. */
export function openLog(path: string, speakers: Speakers = {}): Log {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UserError(`${path} ${stats ? "is a folder" : "does not exist"}.`);
  const opened = new Lines(path);
  const kind = kindOf(opened, path);
  // A pipe cannot be opened again, and thousands of files cannot all stay open.
  const pipe = stats.isFile() ? undefined : opened;
  if (!pipe) opened.close();
  return {
    path,
    kind,
    *replies(onGap = () => {}) {
      const lines = pipe ?? new Lines(path);
      try {
        yield* kind === "llm" ? readLlmLog(lines) : readChatHistory(lines, speakers, onGap);
      } finally {
        lines.close();
      }
    },
  };
}

function kindOf(lines: Lines, path: string): Log["kind"] {
  const sign = lines.find((line) => LOG_HEADER.test(line) || CHAT_START.test(line) || isAiderLine(line));
  if (sign !== -1) return LOG_HEADER.test(lines.peek(sign) ?? "") ? "llm" : "chat";
  const isEmpty = lines.find((line) => line.trim() !== "") === -1;
  lines.close();
  throw new UserError(
    `${path} ${isEmpty ? "is empty" : "is not an Aider history"}. Expected a chat history, such as .aider.chat.history.md, or a log written with --llm-history-file.`,
  );
}
