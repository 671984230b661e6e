import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import { count, plainText } from "../base/plain-text.js";
import { diffOf } from "../history/explain/patch.js";
import { findLogs } from "../history/find-logs.js";
import { type FixResult, type FixStatus, fixRequest } from "../history/fix/fix.js";
import { diffText, fixText, type ListedFailure, listText, pathsOf } from "../history/fix/text.js";
import { planUndo } from "../history/fix/undo.js";
import { givenBasis } from "../history/repository/basis.js";
import { gitRefusal, gitRoot } from "../history/repository/git.js";
import { repositoryRoot } from "../history/repository/root.js";
import { failedRequests, type LostRequest } from "../history/request/lost-requests.js";
import { formatOption, repeated, wholeNumber } from "./options.js";
import { EXIT, print, printJson } from "./print.js";
import { terminal } from "./terminal.js";
import { addTestOptions, openTesterFor, type TestFlags } from "./test-flags.js";

interface Options extends TestFlags {
  list?: boolean;
  undo?: boolean;
  dryRun?: boolean;
  reading?: number;
  history?: string[];
  repo?: string;
  at?: string;
  format: "text" | "json";
}

const MOST_LISTED = 20;
const SUCCESSES: readonly FixStatus[] = ["applied", "dry-run", "nothing-to-do"];
const NO_FAILURE = "There is no failed request in the history, or a retry made up for each.";

export function define(command: Command): void {
  const list = new Option("--list", `list the last ${MOST_LISTED} failed requests, the latest first`);
  const undo = new Option("--undo", "take back the last fix in this repository");
  command
    .argument("[number]", "which failed request, as --list numbers them (default: 1, the latest)", wholeNumber(1))
    .addOption(list.conflicts(["undo", "reading", "test", "at"]))
    .addOption(undo.conflicts(["reading", "test", "at", "history"]))
    .option("--dry-run", "show the change, and write nothing")
    .option("--reading <number>", "where the request has several readings, take this one", wholeNumber(1))
    .option("--history <file>", "a chat history or LLM log to read; may be repeated (default: Aider's own)", repeated)
    .option("--repo <dir>", "the repository (default: the one you are in)")
    .option("--at <rev>", "the commit that has the files as the model saw them")
    .addOption(formatOption());
  addTestOptions(command, "run this on a copy first, and write the change only if it passes").action(fix);
}

async function fix(number: number | undefined, options: Options): Promise<void> {
  if (number !== undefined && (options.list || options.undo)) {
    throw new UserError(`--${options.list ? "list" : "undo"} takes no number.`);
  }
  const root = repositoryRoot(options.repo);
  if (options.undo) return undo(root, options);
  // Without git, neither the earlier files nor the ignored ones are known.
  const refusal = gitRoot(root) && gitRefusal(root);
  if (refusal) throw new UserError(`git refuses to read ${root}: ${refusal}`);
  return options.list ? list(root, options) : apply(number, root, options);
}

async function apply(number: number | undefined, root: string, options: Options): Promise<void> {
  const failures = await latestFailures(number ?? 1, root, options);
  const request = failures[(number ?? 1) - 1];
  if (!request && number !== undefined) {
    throw new UserError(`There is no number ${number}: the history has ${count(failures.length, "failed request")}.`);
  }
  if (!request) {
    if (options.format === "json") printJson({ status: "nothing-to-do", request: null, readings: [] });
    else print(NO_FAILURE);
    return;
  }
  const openTester = () => openTesterFor(root, givenBasis(root, undefined), options);
  const result = await fixRequest(request, {
    root,
    reading: options.reading,
    dryRun: options.dryRun ?? false,
    openTester: options.test === undefined ? undefined : openTester,
  });
  if (options.format === "json") printJson(jsonOf(request, result));
  else print(fixText(request, result, terminal()));
  if (!SUCCESSES.includes(result.status)) process.exitCode = EXIT.gate;
}

async function list(root: string, options: Options): Promise<void> {
  const failures: ListedFailure[] = [];
  for (const [at, request] of (await latestFailures(MOST_LISTED, root, options)).entries()) {
    failures.push({ number: at + 1, request, result: await fixRequest(request, { root, dryRun: true }) });
  }
  if (options.format === "text") print(failures.length > 0 ? listText(failures) : NO_FAILURE);
  else printJson(failures.map(({ number, request, result }) => ({ number, ...jsonOf(request, result) })));
}

function undo(root: string, { dryRun, format }: Options): void {
  const { changes, conflicts, write } = planUndo(root);
  const isRefused = conflicts.length > 0;
  if (isRefused) process.exitCode = EXIT.gate;
  else if (!dryRun) write();
  if (format === "json") {
    const done = dryRun ? "dry-run" : "undone";
    printJson({ status: isRefused ? "conflict" : done, conflicts, patch: isRefused ? "" : diffOf(changes) });
  } else if (isRefused) {
    print(plainText(`${conflicts.join("\n")}\nNothing was written, so that none of your work is lost.`));
  } else if (changes.length === 0) {
    print("Your files no longer hold the last fix.");
  } else {
    const done = dryRun ? "Nothing was written." : `Took back the fix of ${pathsOf(changes)}.`;
    print(`${diffText(changes, terminal())}\n\n${plainText(done)}`);
  }
}

function latestFailures(most: number, root: string, { history = [], at }: Options): Promise<LostRequest[]> {
  const start = at === undefined ? undefined : givenBasis(root, at);
  return failedRequests(findLogs(history, root), root, most, { start });
}

function jsonOf({ history, lastLoss, start }: LostRequest, result: FixResult): Record<string, unknown> {
  const { line, time, model, format, message } = lastLoss.reply;
  return {
    status: result.status,
    request: { history, line, time, model, format, message, loss: lastLoss.loss },
    files: { from: start.kind, commit: start.commit, tentative: start.tentative },
    chosen: result.chosen?.number ?? null,
    readings: result.readings.map(({ number, changes, conflicts, test }) => ({
      number,
      paths: changes.map(({ path }) => path),
      patch: conflicts.length > 0 ? null : diffOf(changes),
      conflicts,
      test,
    })),
  };
}
