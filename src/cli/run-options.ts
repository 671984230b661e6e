import { type Command, InvalidArgumentError } from "commander";
import { DEFAULTS, STOCK_ARMS } from "../plan/plan.js";
import type { JsonObject } from "../schema/job.js";
import { addOutcomeFilters, duration, formatOption, list, repeated, sandboxOption, wholeNumber } from "./options.js";

/** The flags of a `RunRequest`. None has a default here: a flag that is left out keeps a resumed run's value. */
export function addRunOptions(command: Command): Command {
  command
    .argument("[scenarios...]", "suites, scenarios or paths (default: the suite edits)")
    .optionsGroup("What to run:")
    .option(
      "-m, --model <models>",
      "any model name or alias that Aider takes, or a name in patchbench.yaml; may be repeated",
      list,
    )
    .option(
      "--arm <arms>",
      `${STOCK_ARMS.join(", ")}, aider:FORMAT+repair, or a name in patchbench.yaml (default: aider:diff, raw and every named arm)`,
      list,
    )
    .option("--prompt <names>", "only these of the scenarios' prompts", list)
    .option("--samples <n>", `trials of each combination (default: ${DEFAULTS.samples})`, wholeNumber(1, 10_000))
    .option("--tag <tags>", "only scenarios with one of these tags", list)
    .option("--limit <n>", "only the first n scenarios", wholeNumber(1))
    .option("--from <run>", "take the scenarios from a run, by --verdict and --cause");
  return addOutcomeFilters(command)
    .option("--skip-invalid", "leave out faulty scenarios, and list them")
    .option("--config <file>", "models and arms (default: patchbench.yaml, if there is one)")
    .option("--dry-run", "list the plan and estimate it, without running it")
    .optionsGroup("The model:")
    .option(
      "--temperature <t>",
      "0 to 2, or none to send none (default: Aider's own for the model, mostly 0)",
      temperature,
    )
    .option(
      "--seed <n>",
      "send this seed with the first sample; the others count on (default: none is sent)",
      wholeNumber(0, 2 ** 30),
    )
    .option(
      "--context <tokens>",
      "the context window, which Ollama is told to use (default: what Aider knows of the model)",
      wholeNumber(1),
    )
    .option(
      "--max-tokens <tokens>",
      "the limit on one reply (default: Aider's own for the model, mostly none)",
      wholeNumber(1),
    )
    .option("--request-timeout <time>", "the limit on one request (default: none)", duration)
    .option("--model-param <key=value>", "a further field of each request; may be repeated", parameter)
    .option("--read <file>", "a document that every arm reads; may be repeated", repeated)
    .option("--tries <n>", "after failed tests, start again with their output (default: 1)", wholeNumber(1, 20))
    .optionsGroup("Aider:")
    .option("--aider <path>", "your own Aider, in place of the private one")
    .option(
      "--aider-arg <flag>",
      "a further flag for Aider, as in --aider-arg=--map-tokens=0; may be repeated",
      repeated,
    )
    .option("--aider-config <file>", "bring in an .aider.conf.yml")
    .option("--model-settings <file>", "bring in an .aider.model.settings.yml")
    .option("--editor-model <model>", "the editor in aider:architect (default: the model itself)")
    .option("--test-loop", "let Aider run the scenario's visible tests and fix what fails")
    .option("--cold", "start a new Aider process for each trial")
    .optionsGroup("Running:")
    .option(
      "-j, --jobs <n>",
      "requests in flight (default: 1 for a local server, 4 for a hosted one)",
      wholeNumber(1, 256),
    )
    .option("--out <dir>", "the run's folder (default: results/DATE-TIME)")
    .option("--resume", "finish or extend the run in --out, or else the latest")
    .addOption(sandboxOption())
    .option("--allow-setup", "run the setup commands of a run made elsewhere")
    .option("--max-cost <dollars>", "stop once this command has spent so much", dollars)
    .option("--max-time <time>", "stop after this long, such as 8h or 90m", duration)
    .option("--queue <url>", "hand the trials to workers, through Redis")
    .addOption(formatOption());
}

export function temperature(value: string): number | "none" {
  if (value === "none") return value;
  if (value.trim() !== "" && Number(value) >= 0 && Number(value) <= 2) return Number(value);
  throw new InvalidArgumentError("Expected a number from 0 to 2, such as 0.7, or none.");
}

function dollars(value: string): number {
  const amount = Number(value.replace(/^\$/, ""));
  if (amount > 0 && Number.isFinite(amount)) return amount;
  throw new InvalidArgumentError("Expected an amount of US dollars above 0, such as 2.50.");
}

/** The value is read as JSON where it is that, and as text otherwise. */
function parameter(pair: string, earlier: JsonObject = {}): JsonObject {
  const [, key, value = ""] = /^\s*([\w.-]+)\s*=(.*)$/s.exec(pair) ?? [];
  if (!key) throw new InvalidArgumentError("Expected KEY=VALUE, such as top_p=0.9.");
  try {
    return { ...earlier, [key]: JSON.parse(value) };
  } catch {
    return { ...earlier, [key]: value };
  }
}
