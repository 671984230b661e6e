#!/usr/bin/env node
import { CommanderError } from "commander";
import { codeOf, isDiskFull, messageOf, UserError } from "../base/errors.js";
import { EXIT, printError } from "./print.js";
import { buildProgram } from "./program.js";

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error) => (codeOf(error) === "EPIPE" ? process.exit() : fail(error)));
process.on("uncaughtException", fail);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(EXIT.interrupted));

try {
  const [first, second] = process.argv.slice(2);
  const wanted = first === "help" ? second : first;
  const program = await buildProgram((name) => name === wanted);
  await program.parseAsync();
} catch (error) {
  fail(error);
}

/** Node's own exit code for a crash is 1, which here means that a gate failed. */
function fail(error: unknown): never {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? EXIT.done : EXIT.usage);
  if (isDiskFull(error)) {
    printError(`The disk is full (${messageOf(error)}). What was saved is safe: free some space and try again.`);
  } else if (error instanceof UserError || (error instanceof Error && "syscall" in error)) {
    printError(error.message);
  } else {
    printError(`This is a fault in patchbench. Please report it.\n${error instanceof Error ? error.stack : error}`);
    process.exit(EXIT.fault);
  }
  process.exit(EXIT.usage);
}
