import type { Command } from "commander";
import PQueue from "p-queue";
import { validateScenario } from "../author/validate.js";
import { Executor } from "../executor/executor.js";
import { type Blobs, memoryBlobs } from "../record/blobs.js";
import { UserError } from "../record/errors.js";
import { count, plainText } from "../record/plain-text.js";
import { scenarioId } from "../record/scenario.js";
import type { SandboxMode } from "../sandbox/sandbox.js";
import { findScenarios, type Location } from "../scenario/find.js";
import { loadScenario } from "../scenario/load.js";
import { formatOption, list, sandboxOption } from "./options.js";
import { EXIT, print, printJson } from "./print.js";
import { openSandbox } from "./sandbox.js";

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
}

async function listScenarios(references: string[], options: { tag?: string[]; format: string }): Promise<void> {
  const scenarios = [];
  for (const location of findScenarios(references)) {
    const { suite, name, kind, tier, tags, prompts } = await loadScenario(location, memoryBlobs());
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
  const blobs = memoryBlobs();
  const executor = new Executor(await openSandbox(options.sandbox), blobs);
  const queue = new PQueue({ concurrency: 2 });
  const pending = locations.map((location) => queue.add(() => problemsOf(location, executor, blobs)));
  const scenarios = [];
  for (const [index, { suite, name }] of locations.entries()) {
    const problems = (await pending[index]) ?? [];
    scenarios.push({ suite, name, valid: problems.length === 0, problems });
    if (options.format === "json") continue;
    const lines = problems.map((problem) => `\n      ${problem.replaceAll("\n", "\n        ")}`);
    print(plainText(`${problems.length === 0 ? "ok   " : "FAULT"} ${scenarioId({ suite, name })}${lines.join("")}`));
  }
  const valid = scenarios.filter((scenario) => scenario.valid).length;
  if (options.format === "json") printJson({ scenarios });
  else print(`${valid} of ${count(scenarios.length, "scenario")} valid`);
  if (valid < scenarios.length) process.exitCode = EXIT.gate;
}

async function problemsOf(location: Location, executor: Executor, blobs: Blobs): Promise<string[]> {
  try {
    return await validateScenario({ scenario: await loadScenario(location, blobs), executor, blobs });
  } catch (error) {
    if (error instanceof UserError) return [error.message];
    throw error;
  }
}
