import { existsSync, realpathSync } from "node:fs";
import { type Command, Option } from "commander";
import { commitFiles } from "../audit/commit-files.js";
import { type Explanation, explainReply } from "../audit/explain.js";
import { explanationText, extractionSummary } from "../audit/explanation-text.js";
import { requireCommit } from "../audit/git.js";
import { repositoryPath, repositoryRoot } from "../audit/repository.js";
import { readSavedReply } from "../audit/saved-reply.js";
import { pathInside, workingFiles } from "../audit/working-files.js";
import { plainText } from "../record/plain-text.js";
import { EDIT_FORMATS, type EditFormat } from "../record/vocabulary.js";
import { formatOption, repeated } from "./options.js";
import { EXIT, print, printError, printJson } from "./print.js";

interface Options {
  repo?: string;
  at?: string;
  edit?: string[];
  read?: string[];
  editFormat?: EditFormat;
  partial?: boolean;
  format: "text" | "json" | "patch";
}

export function define(command: Command): void {
  command
    .argument("<reply>", "a file that holds the model's reply; - for standard input")
    .option("--repo <dir>", "the repository (default: the one you are in)")
    .option("--at <rev>", "use the files of this commit")
    .option("--edit <file>", "a file that was in the chat; may be repeated", repeated)
    .option("--read <file>", "a file that was read-only; may be repeated", repeated)
    .addOption(
      new Option("--edit-format <format>", "what the model was asked for (default: diff)").choices(EDIT_FORMATS),
    )
    .addOption(formatOption(["text", "json", "patch"]))
    .option("--partial", "with --format patch, leave out the blocks whose meaning cannot be told")
    .action(async (file: string, options: Options) => {
      const root = repositoryRoot(options.repo);
      const reply = await readSavedReply(file);
      const hidden = existsSync(file) ? (pathInside(root, realpathSync(file)) ?? []) : [];
      const source = options.at
        ? commitFiles(root, requireCommit(root, options.at))
        : workingFiles(root, [hidden].flat());
      const named = (paths: string[] = []) => paths.map((path) => repositoryPath(root, path));
      const chat = { editable: named(options.edit), readOnly: named(options.read) };
      const explanation = await explainReply(
        { reply, cutOff: false, format: options.editFormat ?? "diff", ...chat },
        source,
      );
      const { blocks, extracted } = explanation;
      if (options.format === "json") printJson({ blocks, extracted });
      else if (options.format === "text") print(explanationText(explanation));
      else await printPatch(explanation, options);
    });
}

async function printPatch(explanation: Explanation, options: Options): Promise<void> {
  const { unifiedDiff } = await import("../report/patch.js");
  const patch = unifiedDiff(explanation.before, explanation.extracted ?? (options.partial ? explanation.partial : {}));
  if (patch !== "") return print(process.stdout.isTTY ? plainText(patch) : patch);
  printError(`There is no patch. ${extractionSummary(explanation)}`);
  process.exitCode = EXIT.gate;
}
