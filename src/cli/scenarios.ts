import { resolve } from "node:path";
import { Argument, type Command } from "commander";
import PQueue from "p-queue";
import { importPolyglot } from "../author/polyglot/import.js";
import { TRACKS } from "../author/polyglot/tracks.js";
import { validateFolder } from "../author/validate.js";
import { packagePath } from "../base/package.js";
import { count, plainText } from "../base/plain-text.js";
import { isWithin } from "../exec/sandbox/programs.js";
import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import { findScenarios } from "../scenario/find.js";
import { loadScenario } from "../scenario/load.js";
import { memoryBlobs } from "../schema/blobs.js";
import { scenarioId } from "../schema/scenario.js";
import { formatOption, list, listOf, sandboxOption } from "./options.js";
import { EXIT, note, print, printJson } from "./print.js";
import { openExecutor, printValidations } from "./scenario-output.js";
import { defineNew } from "./scenarios-new.js";

export function define(command: Command): void {
  command
    .command("list")
    .description("list scenarios, with their prompts and tags")
    .argument("[suites...]", "suites, scenarios or paths; all by default")
    .option("--tag <tags>", "only scenarios with one of these tags", list)
    .addOption(formatOption())
    .action(listScenarios);
  command
    .command("validate")
    .description("check that scenarios can tell right answers from wrong ones")
    .argument("[suites...]", "suites, scenarios or paths; all by default")
    .addOption(sandboxOption())
    .addOption(formatOption())
    .action(validate);
  defineNew(command.command("new"));
  command
    .command("import")
    .description("convert the exercises of Aider's benchmark, and list those that cannot be scored")
    .addArgument(new Argument("<benchmark>").choices(["polyglot"]))
    .argument("<folder>", "a clone of Aider-AI/polyglot-benchmark, or of one of Exercism's tracks")
    .requiredOption("--out <folder>", "gets a suite for each language")
    .option("--language <names>", "only these languages", listOf(Object.keys(TRACKS)))
    .option("--exercise <names>", "only these exercises", list)
    .addOption(sandboxOption())
    .addOption(formatOption())
    .action(importBenchmark);
}

async function listScenarios(references: string[], options: { tag?: string[]; format: string }): Promise<void> {
  const scenarios = [];
  for (const location of findScenarios(references)) {
    const { suite, name, kind, tier, tags, prompts } = await loadScenario(location, memoryBlobs(), note);
    if (options.tag && !options.tag.some((tag) => tags.includes(tag))) continue;
    scenarios.push({ suite, name, kind, tier, tags, prompts: prompts.map((prompt) => prompt.name) });
  }
  if (options.format === "json") return printJson({ scenarios });
  for (const scenario of scenarios) {
    const tier = scenario.tier === undefined ? [] : [`tier ${scenario.tier}`];
    const prompts = scenario.prompts.join() === "spec" ? [] : [`prompts: ${scenario.prompts.join(" ")}`];
    print(plainText(`${scenarioId(scenario).padEnd(38)} ${[...tier, ...scenario.tags, ...prompts].join(", ")}`));
  }
  print(count(scenarios.length, "scenario"));
}

async function validate(references: string[], options: { sandbox: SandboxMode; format: string }): Promise<void> {
  const locations = findScenarios(references);
  const onlyBundledCode = locations.every(({ folder }) => isWithin(folder, packagePath("scenarios")));
  const executor = await openExecutor(options.sandbox, { onlyBundledCode });
  const queue = new PQueue({ concurrency: 2 });
  const pending = locations.map(async (location) => {
    const problems = await queue.add(() => validateFolder(location, executor, note));
    return { suite: location.suite, name: location.name, valid: problems.length === 0, problems };
  });
  // A failure is thrown in its turn, and must not end the process before that.
  for (const each of pending) each.catch(() => queue.clear());
  const scenarios = await printValidations(pending, options.format, "FAULT");
  const valid = scenarios.filter((scenario) => scenario.valid).length;
  if (options.format !== "json") print(`${valid} of ${count(scenarios.length, "scenario")} valid`);
  if (valid < scenarios.length) process.exitCode = EXIT.gate;
}

async function importBenchmark(
  _benchmark: string,
  source: string,
  options: { out: string; language?: string[]; exercise?: string[]; sandbox: SandboxMode; format: string },
): Promise<void> {
  const { out, language: languages, exercise: exercises, format } = options;
  const order = { source: resolve(source), out: resolve(out), languages, exercises };
  const all = await printValidations(importPolyglot(order, await openExecutor(options.sandbox)), format, "skip");
  const valid = all.filter((scenario) => scenario.valid).length;
  if (format !== "json") print(plainText(`${valid} of ${count(all.length, "exercise")} imported into ${out}`));
  if (valid === 0) process.exitCode = EXIT.gate;
}
