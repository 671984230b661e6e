import { type Command, Option } from "commander";
import { UserError } from "../base/errors.js";
import { plainText } from "../base/plain-text.js";
import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import { type Case, type Given, lastCase, savedCase } from "../history/explain/case.js";
import { type Explanation, explainReply } from "../history/explain/explain.js";
import { explanationText, extractionSummary } from "../history/explain/text.js";
import { repositoryRoot } from "../history/repository/root.js";
import { workingFiles } from "../history/repository/working-files.js";
import { EDIT_FORMATS } from "../schema/vocabulary.js";
import { duration, formatOption, repeated, sandboxOption, wholeNumber } from "./options.js";
import { EXIT, note, print, printError, printJson, warn } from "./print.js";

interface Options extends Given {
  last?: boolean;
  repo?: string;
  partial?: boolean;
  test?: string;
  timeout: number;
  memory: number;
  sandbox: SandboxMode;
  format: "text" | "json" | "patch";
}

export function define(command: Command): void {
  const editFormat = new Option(
    "--edit-format <format>",
    "what the model was asked for (default: diff, or the history's)",
  );
  command
    .argument("[reply]", "a file that holds the model's reply; - for standard input")
    .option("--last", "take the latest failed edit in Aider's history")
    .option("--history <file>", "with --last, a chat history or LLM log to read; may be repeated", repeated)
    .option("--repo <dir>", "the repository (default: the one you are in)")
    .option("--at <rev>", "use the files of this commit")
    .option("--edit <file>", "a file that was in the chat; may be repeated", repeated)
    .option("--read <file>", "a file that was read-only; may be repeated", repeated)
    .addOption(editFormat.choices(EDIT_FORMATS))
    .addOption(formatOption(["text", "json", "patch"]))
    .option("--partial", "with --format patch, leave out the blocks whose meaning cannot be told")
    .option("--test <command>", "run this on a copy, with the extracted code and without it")
    .option("--timeout <time>", "for each run of --test, in seconds or as 10m", duration, 300)
    .option("--memory <MiB>", "for each process of --test", wholeNumber(16), 4096)
    .addOption(sandboxOption())
    .action(explain);
}

async function explain(file: string | undefined, options: Options): Promise<void> {
  checkUsage(file, options);
  const root = repositoryRoot(options.repo);
  const found = await (file === undefined ? lastCase(root, options) : savedCase(file, root, options));
  const { question, basis, last } = found;
  for (const path of options.edit ? question.editable : []) {
    if (!basis.source.has(path)) warn(`--edit ${path} is not in the repository, so it is taken to be a new file.`);
  }
  const explanation = await explainReply(question, basis.source);
  if (options.format === "text") print([last?.text, explanationText(explanation)].filter(Boolean).join("\n\n"));
  if (options.format === "patch") await printPatch(explanation, found, root, options);
  const test = options.test === undefined ? undefined : await runTest(explanation, found, root, options.test, options);
  if (options.format === "json") printJson({ ...jsonOf(explanation, found), test: test?.result });
  else if (test) (options.format === "text" ? print : note)(`\n${test.text}`);
}

function checkUsage(file: string | undefined, { last, history, partial, format, test }: Options): void {
  if (file === undefined && !last)
    throw new UserError("Give a file that holds the reply, - for standard input, or --last.");
  if (file !== undefined && last)
    throw new UserError(`--last takes no reply. To read a history, use --history ${file}.`);
  if (history && !last) throw new UserError("--history goes with --last.");
  if (partial && format !== "patch") throw new UserError("--partial goes with --format patch.");
  if (test?.trim() === "") throw new UserError("--test needs a command.");
}

function jsonOf({ blocks, extracted }: Explanation, { basis, last }: Case) {
  const { line, time, model, format } = last?.exchange ?? {};
  return {
    reply: last && { history: last.history, line, time, model, format, loss: last.loss, retried: last.wasRetried },
    files: { from: basis.kind, commit: basis.commit, tentative: basis.tentative },
    blocks,
    extracted,
  };
}

async function printPatch(explanation: Explanation, { last }: Case, root: string, options: Options): Promise<void> {
  const { rescuePatch } = await import("../history/explain/rescue.js");
  const changed = explanation.extracted ?? (options.partial ? explanation.partial : {});
  const { patch, conflicts } = rescuePatch(explanation, changed, last && workingFiles(root));
  if (last) note(last.text);
  if (patch === "") {
    const isThere = Object.keys(changed).length > 0;
    printError(
      `There is no patch. ${isThere ? "Your files have the change already." : extractionSummary(explanation)}`,
    );
    process.exitCode = EXIT.gate;
    return;
  }
  const leftOut = explanation.blocks.flatMap(({ extracted }, at) => (extracted ? [] : at + 1));
  if (leftOut.length > 0) warn(`The patch leaves out block${leftOut.length > 1 ? "s" : ""} ${leftOut.join(", ")}.`);
  if (conflicts.length > 0) {
    warn(`The same lines of ${conflicts.join(", ")} have changed since, so the patch is for the files as they were.`);
  }
  print(process.stdout.isTTY ? plainText(patch) : patch);
}

async function runTest(explanation: Explanation, { basis }: Case, root: string, command: string, options: Options) {
  const [{ tryOut, tryoutText }, { openSandbox }] = await Promise.all([
    import("../history/test-copy/tryout.js"),
    import("./sandbox.js"),
  ]);
  const { timeout, memory } = options;
  const sandbox = await openSandbox(options.sandbox);
  const result = await tryOut(explanation, { root, basis, command, sandbox, limits: { timeout, memory } });
  return { result, text: tryoutText(result) };
}
