import type { Command } from "commander";
import { UserError } from "../base/errors.js";
import { findProgram } from "../exec/sandbox/programs.js";
import { findAider } from "../tools/aider/install.js";
import { runRepairingAider } from "../tools/aider/repair/interactive.js";
import { note } from "./print.js";

const DEFAULT_SECONDS = 3;
const MOST_SECONDS = 600;

const ABOUT = `patchbench aider starts your own Aider, with your settings, keys and models. It repairs a reply that Aider would
reject or misapply, where the reply has a single reading. Every argument goes to Aider, --help too.

It starts the aider on your PATH, or else a private one that patchbench installs. To choose, set PATCHBENCH_AIDER to
an aider command, to the Python environment that holds one, or to the word private.

A reply waits at most ${DEFAULT_SECONDS} seconds for the repair. PATCHBENCH_REPAIR_SECONDS sets another limit.`;

export function define(command: Command): void {
  // Without this, patchbench would answer --version itself.
  command.parent?.enablePositionalOptions();
  command
    .argument("[arguments...]", "Aider's own arguments, passed on as they are")
    .helpOption(false)
    .allowUnknownOption()
    .addHelpText("after", `\n${ABOUT}`)
    // Commander's own list has lost any `--`.
    .action(() => aiderCommand(process.argv.slice(3)));
}

async function aiderCommand(args: string[]): Promise<void> {
  if (args[0] === "--help" || args[0] === "-h") note(`${ABOUT}\n`);
  const seconds = secondsToWait();
  process.exitCode = await runRepairingAider(await aidersPython(), args, seconds);
}

function secondsToWait(): number {
  const given = process.env.PATCHBENCH_REPAIR_SECONDS;
  const seconds = given ? Number(given) : DEFAULT_SECONDS;
  if (seconds > 0 && seconds <= MOST_SECONDS) return seconds;
  throw new UserError(`PATCHBENCH_REPAIR_SECONDS is "${given}". Give a number above 0 and up to ${MOST_SECONDS}.`);
}

async function aidersPython(): Promise<string> {
  const chosen = process.env.PATCHBENCH_AIDER || findProgram("aider");
  try {
    return (await findAider(chosen === "private" ? undefined : chosen, note)).python;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // Other commands take the path from a flag. Here every flag is Aider's.
    throw new UserError(error.message.replace(/^--aider /, "").replaceAll("--aider ", "PATCHBENCH_AIDER="));
  }
}
