import { closeSync, lstatSync, openSync, readlinkSync, readSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { installationOf } from "./installation.js";
import { findProgram, isProgram } from "./programs.js";
import { isSystemPath } from "./system-paths.js";

const SCRIPT_BYTES = 64 * 1024;

const shimmedPrograms = new Map<string, Promise<string | undefined>>();

/** What a program reads in order to run: the links that lead to it, its installation, and the programs that it calls. */
export function readProgram(program: string): { mounts: string[]; calls: string[] } {
  const chain = linksFrom(program).filter((path) => !isSystemPath(path));
  const real = realpathSync(program);
  return { mounts: chain.flatMap(installationOf), calls: isSystemPath(real) ? [] : callsOf(real) };
}

/** The names of programs, and the absolute paths, that shell code may call. */
export function wordsOf(code: string): string[] {
  const quoted = [...code.matchAll(/["'](\/[^"'$\n]+)["']/g)].map(([, path = ""]) => path);
  const words = code.split(/[^\p{L}\p{N}_.+@/-]+/u).filter((word) => /^\/|^\w[^/]*$/.test(word));
  return [...new Set([...words, ...quoted])];
}

/** The program that a version manager's shim stands for here. The shim itself is slow, and needs the user's files. */
export function behindShim(manager: string, name: string): Promise<string | undefined> {
  const key = JSON.stringify([manager, name, process.cwd(), process.env.PATH]);
  const program = shimmedPrograms.get(key) ?? askManager(manager, name);
  shimmedPrograms.set(key, program);
  return program;
}

async function askManager(manager: string, name: string): Promise<string | undefined> {
  const { stdout = "" } = await execa(manager, ["which", name], { reject: false, stdin: "ignore", timeout: 60_000 });
  return isProgram(stdout.trim()) ? stdout.trim() : undefined;
}

/** The version manager whose shim this is, if it is one. */
export function managerOf(program: string): string | undefined {
  const real = realpathSync(program);
  if (basename(real) === "volta-shim") return join(dirname(real), "volta");
  if (basename(dirname(program)) !== "shims") return undefined;
  if (basename(real) === "mise") return real;
  // pyenv, asdf and their kin all end in `exec MANAGER exec PROGRAM`.
  const [, quoted, bare] = /^\s*exec (?:["'](.+?)["']|(\S+)) exec /m.exec(scriptText(real)) ?? [];
  const manager = quoted ?? bare;
  return manager?.includes("/") ? manager : manager && findProgram(manager);
}

/** Each path by which the program is reached, ending in its real one. */
function linksFrom(path: string): string[] {
  const placed = join(realpathSync(dirname(path)), basename(path));
  const onward = lstatSync(placed).isSymbolicLink() ? linksFrom(resolve(dirname(placed), readlinkSync(placed))) : [];
  return [...new Set([path, placed, ...onward])];
}

function callsOf(program: string): string[] {
  const text = scriptText(program);
  const [shebang = ""] = text.split("\n", 1);
  if (!/\b(ba|da|z|k)?sh\b/.test(shebang)) return wordsOf(shebang);
  const code = text.replace(/^\s*#(?!!).*$/gm, "");
  // The wrappers that pnpm writes, and many a hand-made one, call a neighbour by its path.
  const neighbours = [...code.matchAll(/(?:\$\{?basedir\}?|\$\(dirname "?\$0"?\))"?\/([^\s"';]+)/g)];
  return [...wordsOf(code), ...neighbours.map(([, path = ""]) => resolve(dirname(program), path))];
}

/** The start of a script; "" for a compiled program. */
function scriptText(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const buffer = Buffer.alloc(SCRIPT_BYTES);
    const text = buffer.toString("utf8", 0, readSync(file, buffer));
    return text.startsWith("#!") ? text : "";
  } catch {
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
