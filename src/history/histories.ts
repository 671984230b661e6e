import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { type Log, openLog } from "../tools/aider/logs/open.js";

const CHAT_HISTORY = ".aider.chat.history.md";
/** Aider writes no LLM log unless told to; this is the name that its help suggests. */
const LLM_LOG = ".aider.llm.history";

/** The logs that were named, each once. With none named, the repository's chat history, and its LLM log as a witness. */
export function findLogs(paths: readonly string[], root: string): { logs: Log[]; witnesses: Log[] } {
  if (paths.length > 0) {
    const files = paths.map((path) => (isFolder(path) ? join(path, CHAT_HISTORY) : path));
    return { logs: [...new Map(files.map((file) => [resolve(file), file])).values()].map(openLog), witnesses: [] };
  }
  const chat = resolve(root, process.env.AIDER_CHAT_HISTORY_FILE || CHAT_HISTORY);
  const llm = resolve(root, process.env.AIDER_LLM_HISTORY_FILE || LLM_LOG);
  const witnesses = statSync(llm, { throwIfNoEntry: false })?.size ? [openLog(llm)] : [];
  if (existsSync(chat)) return { logs: [openLog(chat)], witnesses };
  if (witnesses.length > 0) return { logs: witnesses, witnesses: [] };
  throw new UserError(`There is no history at ${chat}. Run this where you use Aider, or name the history file.`);
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
