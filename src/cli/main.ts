#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { codeOf, isDiskFull, messageOf, UserError } from "../base/errors.js";
import { packageVersion } from "../base/package.js";
import { EXIT, printError } from "./print.js";

type Loader = () => Promise<{ define(command: Command): void }>;

// Only the command that runs is loaded: some of the libraries take longer to import than a light command takes to run.
const COMMANDS: Record<string, [summary: string, load: Loader]> = {
  run: ["run scenarios on models, through Aider and the raw API", () => import("./run.js")],
  report: ["summarise a run", () => import("./report.js")],
  compare: ["test the difference between arms, models, prompts or runs", () => import("./compare.js")],
  trials: ["list a run's trials", () => import("./trials.js")],
  show: ["show one trial, round by round", () => import("./show.js")],
  replay: ["serve recorded replies to Aider again", () => import("./replay.js")],
  rescore: ["judge a run again, with neither Aider nor a model", () => import("./rescore.js")],
  explain: ["say why an edit failed, and extract the code that it meant", () => import("./explain.js")],
  audit: ["count the failed edits in your own Aider history", () => import("./audit.js")],
  scenarios: ["list, validate, create and import scenarios", () => import("./scenarios.js")],
  selftest: ["check the harness against known truth", () => import("./selftest.js")],
  doctor: ["check this machine, and a model's endpoint", () => import("./doctor.js")],
  worker: ["run trials from a queue", () => import("./worker.js")],
};

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error)));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(EXIT.interrupted));

try {
  await (await buildProgram(process.argv.slice(2))).parseAsync();
} catch (error) {
  fail(error);
}

async function buildProgram([first, second]: string[]): Promise<Command> {
  const program = new Command("patchbench")
    .description("Drives real Aider, and tells right code lost to the edit format from wrong code.")
    .version(packageVersion())
    .exitOverride();
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === (first === "help" ? second : first)) (await load()).define(command);
  }
  return program;
}

function fail(error: unknown): never {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? EXIT.done : EXIT.usage);
  if (isDiskFull(error)) {
    printError(`The disk is full (${messageOf(error)}). What was saved is safe: free some space and try again.`);
  } else if (error instanceof UserError || (error instanceof Error && "syscall" in error)) {
    printError(error.message);
  } else {
    printError(`This is a fault in patchbench. Please report it.\n${error instanceof Error ? error.stack : error}`);
  }
  process.exit(EXIT.usage);
}
