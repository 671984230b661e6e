import { isAbsolute, relative } from "node:path";
import { shellWord } from "../base/plain-text.js";

/** A patchbench command, as it is typed into a shell. */
export function commandLine(words: readonly string[]): string {
  return `${programName()} ${words.map(shellWord).join(" ")}`;
}

/** In a checkout that is `npm start --`. */
export function programName(): string {
  return process.env.PATCHBENCH_COMMAND ?? "patchbench";
}

/** How a command that is typed in the current folder names a run. */
export function runReference(folder: string): string {
  const path = relative(process.cwd(), folder);
  return path.startsWith("..") || isAbsolute(path) ? folder : path || ".";
}
