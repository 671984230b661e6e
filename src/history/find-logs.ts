import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { UserError } from "../base/errors.js";
import { RESULTS_FILE, readBenchmarkResults, speakersOf } from "../tools/aider/logs/benchmark-results.js";
import type { Speakers } from "../tools/aider/logs/chat-session.js";
import { type Log, openLog } from "../tools/aider/logs/open.js";

export const CHAT_HISTORY = ".aider.chat.history.md";
/** Aider writes no LLM log unless told to; this is the name that its help suggests. */
const LLM_LOG = ".aider.llm.history";

export interface FoundLogs {
  logs: Log[];
  /** LLM logs that only supply the files for the replies in `logs`. */
  fileLogs: Log[];
  /** Why a history in a folder was passed over, a sentence each. */
  passedOver: string[];
}

/** The logs that were named, and the chat histories under the folders that were. With none named, the repository's. */
export function findLogs(paths: readonly string[], root: string): FoundLogs {
  if (paths.length === 0) return logsOfRepository(root);
  const logs = new Map<string, Log>();
  const passedOver: string[] = [];
  for (const path of paths) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      if (!logs.has(resolve(path))) logs.set(resolve(path), openHistory(path));
      continue;
    }
    const histories = filesNamed([CHAT_HISTORY], path).map((found) => join(path, found));
    if (histories.length === 0) throw new UserError(`There is no ${CHAT_HISTORY} in ${path} or under it.`);
    for (const history of histories) {
      try {
        logs.set(resolve(history), openHistory(history));
      } catch (error) {
        if (!(error instanceof UserError) || histories.length === 1) throw error;
        passedOver.push(error.message);
      }
    }
  }
  return { logs: [...logs.values()], fileLogs: [], passedOver };
}

/** The files with one of these names under a folder, in order, by their paths from it. */
export function filesNamed(names: readonly string[], folder: string): string[] {
  const patterns = names.map((name) => `**/${name}`);
  const ignore = ["**/node_modules/**", "**/.git/**"];
  return globSync(patterns, { cwd: folder, dot: true, ignore, followSymbolicLinks: false }).sort();
}

function logsOfRepository(root: string): FoundLogs {
  const chat = resolve(root, process.env.AIDER_CHAT_HISTORY_FILE || CHAT_HISTORY);
  const llm = resolve(root, process.env.AIDER_LLM_HISTORY_FILE || LLM_LOG);
  const llmLogs = statSync(llm, { throwIfNoEntry: false })?.size ? [openLog(llm)] : [];
  if (existsSync(chat)) return { logs: [openHistory(chat)], fileLogs: llmLogs, passedOver: [] };
  if (llmLogs.length > 0) return { logs: llmLogs, fileLogs: [], passedOver: [] };
  throw new UserError(`There is no history at ${chat}. Run this where you use Aider, or name the history file.`);
}

function openHistory(path: string): Log {
  return openLog(path, benchmarkSpeakers(dirname(path)));
}

/** The histories of Aider's older benchmark name no model. The results file beside each does. */
function benchmarkSpeakers(folder: string): Speakers {
  try {
    return speakersOf(readBenchmarkResults(join(folder, RESULTS_FILE)));
  } catch (error) {
    if (error instanceof UserError) return {};
    throw error;
  }
}
