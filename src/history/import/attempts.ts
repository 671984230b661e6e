import { existsSync, statSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
import { codeOf, UserError } from "../../base/errors.js";
import { didYouMean } from "../../base/suggest.js";
import { AIDER_FORMATS } from "../../schema/job.js";
import {
  type BenchmarkResults,
  RESULTS_FILE,
  readBenchmarkResults,
  speakersOf,
} from "../../tools/aider/logs/benchmark-results.js";
import { CHAT_START } from "../../tools/aider/logs/chat-layout.js";
import { Lines } from "../../tools/aider/logs/lines.js";
import { forwardSlashes, type Gap, type LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import { openLog } from "../../tools/aider/logs/open.js";
import { CHAT_HISTORY, filesNamed } from "../find-logs.js";

/** One exercise as one model tried it in Aider's benchmark. */
export interface Attempt {
  /** Its folder, from the one that is imported. */
  source: string;
  results: BenchmarkResults;
  format: (typeof AIDER_FORMATS)[number];
  /** The older benchmark, which is all Python, records none. */
  language: string | undefined;
  /** The replies of each try. A try in which the server failed has none. */
  tries: LoggedReply[][];
}

/** An attempt that cannot be made a trial. */
export interface LeftOut {
  source: string;
  reason: string;
}

/** The attempts under a folder, in order of their paths. With `exercises`, only those of these exercises. */
export function findAttempts(
  folder: string,
  exercises?: readonly string[],
): { attempts: Attempt[]; leftOut: LeftOut[] } {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) throw new UserError(`${folder} ${stats ? "is not a folder" : "does not exist"}.`);
  const sources = [...new Set(filesNamed([CHAT_HISTORY, RESULTS_FILE], folder).map((path) => posix.dirname(path)))];
  if (sources.length === 0) {
    throw new UserError(
      `There is no ${CHAT_HISTORY} or ${RESULTS_FILE} under ${folder}. Give a folder that Aider's benchmark wrote. A copy of one may have lost these hidden files.`,
    );
  }
  const attempts: Attempt[] = [];
  const leftOut: LeftOut[] = [];
  for (const source of chosenSources(folder, sources, exercises)) {
    try {
      attempts.push(readAttempt(join(folder, source), source));
    } catch (error) {
      const code = codeOf(error);
      if (error instanceof UserError) leftOut.push({ source, reason: error.message });
      else if (code) leftOut.push({ source, reason: `${CHAT_HISTORY} cannot be read (${code}).` });
      else throw error;
    }
  }
  return { attempts, leftOut };
}

function chosenSources(folder: string, sources: string[], exercises: readonly string[] | undefined): string[] {
  if (!exercises) return sources;
  const names = sources.map((source) => exerciseIn(resolve(folder, source)));
  const unknown = exercises.find((name) => !names.includes(name));
  if (unknown) throw new UserError(`${folder} holds no attempt at ${unknown}.${didYouMean(unknown, names)}`);
  return sources.filter((_, at) => exercises.includes(names[at] ?? ""));
}

/** The benchmark names an attempt's folder after its exercise, but people rename folders. */
function exerciseIn(folder: string): string {
  try {
    return readBenchmarkResults(join(folder, RESULTS_FILE)).testcase;
  } catch (error) {
    if (error instanceof UserError) return basename(folder);
    throw error;
  }
}

function readAttempt(folder: string, source: string): Attempt {
  const results = readBenchmarkResults(join(folder, RESULTS_FILE));
  if (results.tests_outcomes.length === 0) throw new UserError("The benchmark ran no tests on it.");
  const format = AIDER_FORMATS.find((each) => each === results.edit_format && each !== "auto");
  if (!format) throw new UserError(`Its edit format, ${results.edit_format}, is not one that patchbench runs.`);
  const paths = [forwardSlashes(results.testdir ?? ""), forwardSlashes(resolve(folder))];
  const language = paths.map((path) => /([^/]+)\/exercises\/practice\/[^/]+$/.exec(path)?.[1]).find(Boolean);
  return { source, results, format, language, tries: readTries(join(folder, CHAT_HISTORY), results) };
}

function readTries(history: string, results: BenchmarkResults): LoggedReply[][] {
  if (!existsSync(history)) throw new UserError(`There is no ${CHAT_HISTORY}, which holds the replies.`);
  const gaps: Gap[] = [];
  const all = [...openLog(history, speakersOf(results)).replies((gap) => gaps.push(gap))];
  // A benchmark that was stopped and started again begins a new chat in the same file. The results are of the last.
  const start = lineOfLastChat(history);
  const replies = all.filter(({ line }) => line > start);
  const gap = gaps.find(({ line }) => line >= start);
  if (gap) throw new UserError(`Its history cannot be read at line ${gap.line}: ${gap.reason}.`);
  if (replies.length === 0) throw new UserError("Its history holds no reply: the model's server failed or refused.");
  const recordedTries = results.tests_outcomes.length;
  if (replies.some(({ inChat }) => (inChat?.turn ?? 0) > recordedTries)) {
    throw new UserError("Its history holds more tries than its results do.");
  }
  return results.tests_outcomes.map((_, at) => replies.filter(({ inChat }) => inChat?.turn === at + 1));
}

function lineOfLastChat(history: string): number {
  const lines = new Lines(history);
  let start = 0;
  for (let line = lines.take(); line !== undefined; line = lines.take()) {
    if (CHAT_START.test(line)) start = lines.number;
  }
  return start;
}
