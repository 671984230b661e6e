import type { Command } from "commander";
import { capitalized } from "../src/base/plain-text.js";
import { EXIT_CODES } from "../src/cli/print.js";
import { buildProgram } from "../src/cli/program.js";

const INTRODUCTION = `# Commands and flags

\`npm run generate\` writes this page from the commands' definitions. \`patchbench COMMAND --help\` prints the same. In a
clone, write \`npm start -- COMMAND\`. Results go to standard output, and progress and warnings to standard error.`;

/** The text of docs/commands.md. */
export async function commandReference(): Promise<string> {
  const program = await buildProgram(() => true);
  const exitCodes = EXIT_CODES.map(([code, meaning]) => [String(code), meaning]);
  const sections = program.commands.flatMap((command) => describe(command, command.name()));
  return `${[INTRODUCTION, table(["Exit code", "Meaning"], exitCodes), ...sections].join("\n\n")}\n`;
}

function describe(command: Command, name: string): string[] {
  if (command.commands.length > 0) return command.commands.flatMap((each) => describe(each, `${name} ${each.name()}`));
  const help = command.createHelp();
  const rows = [
    ...help.visibleArguments(command).map((each) => [code(each.name()), help.argumentDescription(each)]),
    ...command.options.filter(({ hidden }) => !hidden).map((each) => [code(each.flags), help.optionDescription(each)]),
  ];
  const summary = capitalized(command.description());
  const parts = [`## ${name}`, `${code(help.commandUsage(command))}\n\n${summary}.`];
  return rows.length > 0 ? [...parts, table(["Argument or flag", "Meaning"], rows)] : parts;
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function code(text: string): string {
  return `\`${text}\``;
}
