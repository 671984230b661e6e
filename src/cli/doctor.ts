import type { Command } from "commander";
import { plainText } from "../base/plain-text.js";
import type { RunRequest } from "../plan/request.js";
import { type DoctorCheck, examine } from "../runner/doctor.js";
import { duration, formatOption, list, sandboxOption, wholeNumber } from "./options.js";
import { EXIT, note, print, printJson, warn } from "./print.js";
import { temperature } from "./run-options.js";

export function define(command: Command): void {
  command
    .option("-m, --model <models>", "also ask these models, once, with a prompt of up to 10,000 tokens", list)
    .option("--context <tokens>", "the context that a run would use", wholeNumber(1))
    .option("--temperature <t>", "the temperature that a run would use, or none", temperature)
    .option("--request-timeout <time>", "the limit on that request (default: none)", duration)
    .option("--config <file>", "models and arms (default: patchbench.yaml, if there is one)")
    .option("--aider <path>", "check your own Aider")
    .addOption(sandboxOption())
    .addOption(formatOption())
    .action(async (options: RunRequest & { format: string }) => {
      const checks: DoctorCheck[] = [];
      for await (const check of examine(options, { note, warn })) {
        checks.push(check);
        if (options.format === "text")
          print(plainText(`${check.status.padEnd(5)} ${check.name.padEnd(8)} ${check.detail}`));
      }
      const ok = checks.every(({ status }) => status !== "fail");
      if (options.format === "json") printJson({ ok, checks });
      if (!ok) process.exitCode = EXIT.gate;
    });
}
