import type { Command } from "commander";
import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import type { WorkerRequest } from "../queue/worker.js";
import { duration, list, sandboxOption, wholeNumber } from "./options.js";
import { note, warn } from "./print.js";

export function define(command: Command): void {
  command
    .requiredOption(
      "--queue <url>",
      "redis://HOST, or rediss://HOST for TLS; the password is PATCHBENCH_REDIS_PASSWORD",
    )
    .option("-m, --model <models>", "only these models' trials, by their names in the run (default: all)", list)
    .option("--config <file>", "this machine's endpoints (default: patchbench.yaml, if there is one)")
    .option(
      "-j, --jobs <n>",
      "requests in flight (default: 1 for a local server, 4 for a hosted one)",
      wholeNumber(1, 256),
    )
    .option("--request-timeout <time>", "the limit on one request (default: none)", duration)
    .option("--aider <path>", "your own Aider, in place of the private one")
    .option("--cold", "start a new Aider process for each trial")
    .addOption(sandboxOption())
    .option("--allow-setup", "run scenarios' setup commands, which have the network")
    .addHelpText("after", "\nWhoever can write to the queue can run commands on this machine.")
    .action(async (options: WorkerRequest & { sandbox: SandboxMode }) => {
      const [{ work }, { openSandbox }] = await Promise.all([import("../queue/worker.js"), import("./sandbox.js")]);
      await work(options, await openSandbox(options.sandbox), {
        note,
        warn,
        finished: ({ recording, scoring: { verdict, reason } }) =>
          note(`${verdict.padEnd(12)} ${recording.job.id}${verdict === "error" ? `: ${reason}` : ""}`),
      });
    });
}
