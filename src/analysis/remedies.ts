import { BASE_FORMATS, type EditFormat, type RoundCause } from "../schema/vocabulary.js";
import { commandLine } from "./command-line.js";
import { fromRun } from "./same-settings.js";

/** What to try against a cause of lost edits, and the command that would test it. */
export interface Remedy {
  advice: string;
  command: string;
}

/** Where the edits were lost. A history need not name its model or its format, and has no run. */
export interface RemedyContext {
  model?: string;
  format?: string;
  /** How a command names the run. */
  run?: string;
  samples?: number;
}

export function remedyFor(cause: string, context: RemedyContext = {}): Remedy {
  const makeRemedy = Object.hasOwn(REMEDIES, cause) ? REMEDIES[cause as RoundCause] : otherFormat;
  return makeRemedy(context);
}

type RemedyMaker = (context: RemedyContext) => Remedy;

const REMEDIES: Readonly<Record<RoundCause, RemedyMaker>> = {
  "already-applied": convention("After a failed edit, send again only the blocks that failed."),
  stale: convention("Copy SEARCH text from the latest version of the file, not from an earlier message."),
  overlap: convention("Change each part of a file in one block only."),
  "not-in-file": otherFormat,
  "no-change": convention("Send no block that only quotes a file."),
  "empty-search": convention("Leave SEARCH empty only to create a file."),
  indentation: repair,
  "trailing-space": repair,
  "blank-lines": repair,
  reflowed: repair,
  "line-endings": repair,
  unicode: repair,
  escaping: repair,
  "line-prefixes": repair,
  "partial-line": repair,
  elision: convention("Never put a placeholder in the place of code. Write every line out."),
  "skipped-lines": repair,
  "near-miss": repair,
  markers: repair,
  "marker-in-content": repair,
  filename: repair,
  "wrong-format": otherFormat,
  "protected-path": convention("Edit only the files that were added to the chat."),
  reasoning: repair,
  anchor: convention("Repeat in REPLACE every line of SEARCH that is to stay."),
  ambiguous: convention("Put enough lines in SEARCH to match in one place only."),
  "example-code": convention("Put nothing but edits in code fences."),
  mishandled: otherFormat,
  "file-mention": convention("In a reply that holds edits, name no file that is not in the chat."),
  crash: otherFormat,
  "cut-off": longerReplies,
};

/** For a reply whose meaning is plain. A stored run can be replayed with the repair, which needs no model. */
function repair(context: RemedyContext): Remedy {
  const arm = armOf(context.format);
  return {
    advice: 'Start Aider as "patchbench aider", which repairs such a reply before Aider applies it.',
    command: context.run
      ? commandLine(["replay", context.run, "--repair"])
      : runCommand(context, ["--arm", `${arm},${arm}+repair`]),
  };
}

function otherFormat(context: RemedyContext): Remedy {
  const sendsWholeFiles = BASE_FORMATS[context.format as EditFormat] === "whole";
  const advice = sendsWholeFiles
    ? "Try the diff format, in which the model sends only the lines that it changes."
    : "Try the whole format, in which the model has no text to match.";
  const other = sendsWholeFiles ? "diff" : "whole";
  return { advice, command: runCommand(context, ["--arm", `${armOf(context.format)},${armOf(other)}`]) };
}

function convention(line: string): RemedyMaker {
  return (context) => ({
    advice: `Add to CONVENTIONS.md: "${line}"`,
    command: runCommand(context, ["--arm", armOf(context.format), "--read", "CONVENTIONS.md"]),
  });
}

function longerReplies(context: RemedyContext): Remedy {
  return {
    advice: "Raise the limit on a reply: max_tokens, under extra_params in .aider.model.settings.yml.",
    command: runCommand(context, ["--arm", armOf(context.format), "--max-tokens", "32000"]),
  };
}

function armOf(format = "diff"): string {
  return `aider:${format}`;
}

/** Runs the same scenarios again where there is a run to take them from, and otherwise the default suite. */
function runCommand({ run, samples, model = "MODEL" }: RemedyContext, flags: readonly string[]): string {
  return commandLine(["run", ...(run ? fromRun(run, samples) : []), "-m", model, ...flags]);
}
