import { Command } from "commander";
import { packageVersion } from "../base/package.js";

type Loader = () => Promise<{ define(command: Command): void }>;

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
  fix: ["apply to your files the edit that Aider last lost", () => import("./fix.js")],
  import: ["make a run of the results of Aider's own benchmark", () => import("./import.js")],
  aider: ["start your own Aider, and repair the edits that it would lose", () => import("./aider.js")],
  scenarios: ["list, validate, create and import scenarios", () => import("./scenarios.js")],
  selftest: ["check the harness against known truth", () => import("./selftest.js")],
  doctor: ["check this machine, and a model's endpoint", () => import("./doctor.js")],
  worker: ["run trials from a queue", () => import("./worker.js")],
};

/** The command line. Only the commands that `isWanted` are loaded, as importing can take longer than running. */
export async function buildProgram(isWanted: (name: string) => boolean): Promise<Command> {
  const program = new Command("patchbench")
    .description("Drives real Aider, and tells right code lost to the edit format from wrong code.")
    .version(packageVersion())
    .enablePositionalOptions()
    .exitOverride();
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (isWanted(name)) (await load()).define(command);
  }
  return program;
}
