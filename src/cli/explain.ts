import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import { plainText } from "../base/plain-text.js";
import { type ChatFlags, type Explanation, explainSavedReply } from "../history/explain/explain.js";
import { blocksText, extractionSummary } from "../history/explain/text.js";
import { repositoryPath, repositoryRoot } from "../history/repository/root.js";
import type { LostRequest } from "../history/request/lost-requests.js";
import { EDIT_FORMATS } from "../schema/vocabulary.js";
import { formatOption, repeated, wholeNumber } from "./options.js";
import { EXIT, note, print, printError, printJson, warn } from "./print.js";
import { addTestOptions, openTesterFor, type TestFlags } from "./test-flags.js";

interface Options extends ChatFlags, TestFlags {
  last?: boolean;
  history?: string[];
  repo?: string;
  partial?: boolean;
  reading?: number;
  format: "text" | "json" | "patch";
}

export function define(command: Command): void {
  const editFormat = new Option(
    "--edit-format <format>",
    "what the model was asked for (default: diff, or the history's)",
  );
  command
    .argument("[reply]", "a file that holds the model's reply; - for standard input")
    .option("--last", "take the latest request in Aider's history that lost an edit, with its retries")
    .option("--history <file>", "with --last, a chat history or LLM log to read; may be repeated", repeated)
    .option("--repo <dir>", "the repository (default: the one you are in)")
    .option("--at <rev>", "read the reply against the files of this commit")
    .option("--edit <file>", "a file that was in the chat; may be repeated", repeated)
    .option("--read <file>", "a file that was read-only; may be repeated", repeated)
    .addOption(editFormat.choices(EDIT_FORMATS))
    .addOption(formatOption(["text", "json", "patch"]))
    .option("--partial", "with --format patch, leave out the blocks whose meaning cannot be told")
    .option("--reading <number>", "where the reply has several readings, take this one", wholeNumber(1));
  addTestOptions(command, "run this on a copy, with the extracted code and without it").action(explain);
}

// What only some flags need is imported when they are given, so that explaining a saved reply starts fast.
async function explain(file: string | undefined, options: Options): Promise<void> {
  checkUsage(file, options);
  const root = repositoryRoot(options.repo);
  const explanation = withChosenReading(await findExplanation(file, root, options), options.reading);
  for (const path of options.edit?.map((given) => repositoryPath(root, given)) ?? []) {
    if (explanation.basis.source.has(path)) continue;
    warn(`--edit ${path} is not in the repository, so it is taken to be a new file.`);
  }
  if (options.format === "text") print(await textOf(explanation));
  if (options.format === "patch") await printPatch(explanation, root, options);
  if (options.test === undefined) {
    if (options.format === "json") printJson(jsonOf(explanation));
    return;
  }
  const { testExtracted, testResultText } = await import("../history/explain/test-extracted.js");
  const open = () => openTesterFor(root, explanation.basis, options);
  const test = await testExtracted(explanation, options.test, open);
  if (options.format === "json") printJson({ ...jsonOf(explanation), test });
  else if (options.format === "text") print(`\n${testResultText(test)}`);
  else note(`\n${testResultText(test)}`);
}

function checkUsage(file: string | undefined, { last, history, partial, format }: Options): void {
  if (file === undefined && !last) {
    throw new UserError("Give a file that holds the reply, - for standard input, or --last.");
  }
  if (file !== undefined && last) {
    throw new UserError(`--last takes no reply. To read a history, use --history ${file}.`);
  }
  if (history && !last) throw new UserError("--history goes with --last.");
  if (partial && format !== "patch") throw new UserError("--partial goes with --format patch.");
}

async function findExplanation(file: string | undefined, root: string, options: Options): Promise<Explanation> {
  if (file !== undefined) return explainSavedReply(file, root, options);
  const { explainLast } = await import("../history/explain/last.js");
  return explainLast(options.history ?? [], root, options);
}

function withChosenReading(explanation: Explanation, number: number | undefined): Explanation {
  if (number === undefined) return explanation;
  const reading = explanation.readings[number - 1];
  if (!reading) throw new UserError(`--reading ${number}: the number of readings is ${explanation.readings.length}.`);
  return { ...explanation, readings: [reading], extracted: reading };
}

async function textOf(explanation: Explanation): Promise<string> {
  const { blocks, request } = explanation;
  if (!request) return [...blocksText(blocks), extractionSummary(explanation)].join("\n\n");
  const { explainedRequestText } = await import("../history/explain/request-text.js");
  return explainedRequestText(explanation, request);
}

function jsonOf({ basis, blocks, readings, extracted, request }: Explanation): Record<string, unknown> {
  return {
    reply: request && lostReplyJson(request),
    replies: request?.rounds.map((round) => ({ line: round.reply.line, loss: round.loss, blocks: round.blocks })),
    files: { from: basis.kind, commit: basis.commit, tentative: basis.tentative },
    blocks,
    extracted,
    readings,
  };
}

function lostReplyJson({ history, rounds, lastLoss, unreadable }: LostRequest): Record<string, unknown> {
  const round = unreadable ?? lastLoss;
  const { line, time, model, format } = round.reply;
  const retried = rounds.slice(rounds.indexOf(round) + 1).some(({ reply }) => reply.outcome === "applied");
  return { history, line, time, model, format, loss: round.loss, retried };
}

async function printPatch(explanation: Explanation, root: string, options: Options): Promise<void> {
  const { patchOf } = await import("../history/explain/patch.js");
  const { blocks, readings, extracted, request } = explanation;
  if (request) {
    const { lossText, requestText } = await import("../history/request/text.js");
    note(`${requestText(request)}\n${lossText(request.lastLoss, request.history)}`);
  }
  const reading = extracted ?? (options.partial && readings.length === 0 ? explanation.partial() : undefined);
  const patch = reading && patchOf(explanation, reading, root);
  if (!patch?.text) {
    const isThere = Object.keys(reading ?? {}).length > 0;
    printError(
      `There is no patch. ${isThere ? "Your files have the change already." : extractionSummary(explanation)}`,
    );
    process.exitCode = EXIT.gate;
    return;
  }
  const leftOut = readings.length > 0 ? [] : blocks.flatMap(({ extracted }, at) => (extracted ? [] : at + 1));
  if (leftOut.length > 0) warn(`The patch leaves out block${leftOut.length > 1 ? "s" : ""} ${leftOut.join(", ")}.`);
  if (readings.length > 1) warn(`This is the likeliest of ${readings.length} readings. --reading N gives another.`);
  if (patch.warning) warn(patch.warning);
  print(process.stdout.isTTY ? plainText(patch.text) : patch.text);
}
