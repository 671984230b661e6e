import { accessSync, constants, readdirSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";

/** Where a program is on the PATH. */
export function findProgram(name: string): string | undefined {
  const folders = pathFolders();
  if (folders.length === 0) return undefined;
  return which.sync(name, { path: folders.join(delimiter), nothrow: true }) ?? undefined;
}

/** The PATH without its relative folders, whose meaning would depend on where a command runs. */
export function pathFolders(): string[] {
  return [...new Set((process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder)))];
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The names in a folder; none where it is missing or closed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(join(folder, "/"));
}
