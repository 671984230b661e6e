import { type Command, Option } from "commander";
import { count } from "../base/plain-text.js";
import { renderParts } from "../render/terminal/terminal.js";
import { chooseTrials, openNamed } from "../replay/choose.js";
import { type Replay, type ReplayRequest, replay } from "../replay/replay.js";
import { replayOutline } from "../replay/text.js";
import { JSON_VERSION } from "../schema/run.js";
import type { TrialFilters } from "../store/select.js";
import { addTrialFilters, formatOption, repeated, sandboxOption, wholeNumber } from "./options.js";
import { EXIT, note, print, printJson, warn } from "./print.js";
import { Progress } from "./progress.js";
import { replayWithRepair } from "./replay-repair.js";
import { terminal } from "./terminal.js";

interface Options extends ReplayRequest, TrialFilters {
  all?: boolean;
  repair?: boolean;
  format: "text" | "json";
}

export function define(command: Command): void {
  command
    .argument("[run]", "a run's folder, or its name in results/; the latest if left out")
    .argument("[trials...]", "trials' ids, or unique starts of them (default: those in which an edit failed)")
    .optionsGroup("Which trials:")
    .option("--all", "also those in which no edit failed");
  addTrialFilters(command)
    .optionsGroup("What if:")
    .addOption(
      new Option(
        "--repair",
        "the first replies of all trials, with the repair: trials gained and harmed, requests and tokens saved",
      ).conflicts(["aiderArg", "reply", "round", "keep", "export"]),
    )
    .option("--aider <path>", "another Aider")
    .option("--aider-arg <flag>", "a further flag for Aider, as in --aider-arg=--no-stream; may be repeated", repeated)
    .option("--reply <file>", "an edited reply, for one round of one trial")
    .option("--round <n>", "the round for --reply and --export (default: the first failed edit)", wholeNumber(1))
    .optionsGroup("What to leave:")
    .option("--keep <dir>", "a git repository with a commit per round, and the branch extracted")
    .option("--export <dir>", "a reproduction for a bug report, which needs only Aider")
    .optionsGroup("Running:")
    .option("-j, --jobs <n>", "trials at a time (default: by their number and the processors)", wholeNumber(1, 64))
    .option("--cold", "start a new Aider process for each trial")
    .addOption(sandboxOption())
    .option("--allow-setup", "run the setup commands of a run made elsewhere, which have the network")
    .addOption(formatOption())
    .action((first: string | undefined, rest: string[], options: Options) =>
      replayCommand(first === undefined ? [] : [first, ...rest], options),
    );
}

async function replayCommand(words: string[], options: Options): Promise<void> {
  const { run, ids } = openNamed(words);
  for (const warning of run.warnings) warn(warning);
  if (options.repair) return replayWithRepair(run, chooseTrials(run, ids, { ...options, all: true }), options);
  const trials = chooseTrials(run, ids, options);
  const progress = new Progress();
  progress.start(trials.length);
  const result = await replay(run, trials, options, {
    note: progress.note,
    warn: progress.warn,
    replayed: ({ id, verdict, reason }) => progress.add(id, verdict, reason),
  }).finally(() => progress.stop());

  if (options.format === "json") printJson({ formatVersion: JSON_VERSION, ...result });
  else if (trials.length > 0) print(renderParts(replayOutline(result), terminal()));
  else print(nothingToReplay(chooseTrials(run, [], { ...options, all: true }).length));
  const [only] = trials.length === 1 ? result.trials : [];
  if (result.trials.some(({ kept }) => kept))
    note(
      `Kept in ${options.keep}. In ${only ? "it" : "each repository"}, \`git diff main extracted\` shows what was lost.`,
    );
  if (result.trials.some(({ exported }) => exported))
    note(
      `Exported to ${options.export}. Read ${only ? "it" : "each"} before you share it: it holds the files in the chat.`,
    );
  process.exitCode = exitCodeOf(result);
}

function nothingToReplay(matching: number): string {
  if (matching === 0) return "No trial of the run matches.";
  return `No edit failed in ${count(matching, "trial")}. Add --all to replay them even so.`;
}

function exitCodeOf({ whatIf, trials }: Replay): number {
  if (!whatIf) return trials.every(({ reproduced }) => reproduced) ? EXIT.done : EXIT.gate;
  const broke = trials.some(({ verdict, recordedVerdict }) => verdict === "error" && recordedVerdict !== "error");
  return broke ? EXIT.errors : EXIT.done;
}
