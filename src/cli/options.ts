import { type Command, InvalidArgumentError, Option } from "commander";
import { didYouMean } from "../base/suggest.js";
import { BLAMES, CAUSES, DROP_REASONS, VERDICTS, wordsOf } from "../schema/vocabulary.js";

export function formatOption(formats: readonly string[] = ["text", "json"]): Option {
  return new Option("--format <format>", "how to print the result").choices(formats).default("text");
}

export function sandboxOption(): Option {
  return new Option(
    "--sandbox <mode>",
    "auto stops where no sandbox works, unless only bundled code runs; required always stops; off runs code unconfined",
  )
    .choices(["auto", "required", "off"])
    .default("auto");
}

/** The options of `TrialFilters`. */
export function addTrialFilters(command: Command): Command {
  command
    .option("-m, --model <names>", "only these models", list)
    .option("--arm <names>", "only these arms", list)
    .option("--prompt <names>", "only these prompts", list)
    .option("--scenario <names>", "only these scenarios", list)
    .option(
      "--blame <who>",
      "only trials in which an edit was lost by the fault of aider, or of the model",
      listOf(wordsOf(BLAMES)),
    );
  return addOutcomeFilters(command);
}

export function addOutcomeFilters(command: Command): Command {
  return command
    .option("--verdict <verdicts>", "only trials with one of these verdicts", listOf(wordsOf(VERDICTS)))
    .option(
      "--cause <causes>",
      "only trials with one of these causes, or reasons for a drop",
      listOf([...wordsOf(CAUSES), ...wordsOf(DROP_REASONS)]),
    );
}

/** Values separated by commas, in an option that may be repeated. */
export function list(value: string, earlier: string[] = []): string[] {
  const items = value.split(",").flatMap((item) => item.trim() || []);
  if (items.length === 0) throw new InvalidArgumentError("Expected at least one name.");
  return [...new Set([...earlier, ...items])];
}

/** Each use of the option adds one value, commas and all. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function listOf(choices: readonly string[]): (value: string, earlier?: string[]) => string[] {
  return (value, earlier) => {
    const items = list(value, earlier);
    const unknown = items.find((item) => !choices.includes(item));
    if (unknown === undefined) return items;
    throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.${didYouMean(unknown, choices)}`);
  };
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (/^\s*\d+\s*$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Expected a whole number ${range}.`);
  };
}

/** A length of time, as seconds: `90`, `45m`, `1h30m`. */
export function duration(value: string): number {
  const parts = /^(?:([\d.]+)h)?(?:([\d.]+)m)?(?:([\d.]+)s?)?$/.exec(value.trim());
  const seconds = parts ? Number(parts[1] ?? 0) * 3600 + Number(parts[2] ?? 0) * 60 + Number(parts[3] ?? 0) : 0;
  if (seconds > 0) return seconds;
  throw new InvalidArgumentError("Expected a length of time, such as 90 (seconds), 45m or 1h30m.");
}
