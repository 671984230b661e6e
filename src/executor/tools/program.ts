import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The real path of the first program of this name on PATH. */
export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const found = folders.map((folder) => join(folder, name)).find(isProgram);
  return found && realpathSync(found);
}

/** What a program prints on both streams, or `undefined` if it fails. */
export async function outputOf(program: string, args: string[]): Promise<string | undefined> {
  const { execa } = await import("execa");
  const { failed, all } = await execa(program, args, { all: true, reject: false, stdin: "ignore", timeout: 60_000 });
  return failed ? undefined : all;
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
