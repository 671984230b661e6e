import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { findProgram } from "./programs.js";
import { SYSTEM_FOLDERS } from "./sandbox.js";

/** The user's programs, as a confined command gets them. */
export interface Toolchain {
  /** Folders to mount read-only at their own paths. */
  mounts: string[];
  env: Record<string, string>;
}

const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

/** Scripts call these without naming them in the test command. */
const ALWAYS = ["node", "python3"];

const known = new Map<string, Promise<Toolchain>>();

/** Finds the programs that a shell command names, wherever they are installed. */
export function toolchainFor(command: string): Promise<Toolchain> {
  const toolchain = known.get(command) ?? discover(command);
  known.set(command, toolchain);
  return toolchain;
}

async function discover(command: string): Promise<Toolchain> {
  const names = new Set([...ALWAYS, ...command.split(/[^\w.+/-]+/).filter((word) => /^\w[\w.+-]*$/.test(word))]);
  const programs = [...names].flatMap((name) => findProgram(name) ?? []);
  const python = await resolvePython(findProgram("python3"));
  const folders = [
    ...(python ? [dirname(python.executable)] : []),
    ...programs.map((program) => dirname(program)),
    dirname(process.execPath),
  ];
  const mounts = [...(python?.folders ?? []), ...[...programs, process.execPath].flatMap(installationOf)];
  return {
    mounts: outsideSystem(mounts),
    env: { PATH: [...new Set([...outsideSystem(folders), ...folders, ...SYSTEM_PATH])].join(delimiter) },
  };
}

export interface PythonInstallation {
  executable: string;
  /** All that it reads: its environment, the installation behind that, and its packages. */
  folders: string[];
}

const pythons = new Map<string, Promise<PythonInstallation | undefined>>();

/** The interpreter behind a name such as a version manager's shim, which is slow and needs the user's files. */
export async function resolvePython(program: string | undefined): Promise<PythonInstallation | undefined> {
  if (!program) return undefined;
  const python = pythons.get(program) ?? askPython(program);
  pythons.set(program, python);
  return python;
}

async function askPython(program: string): Promise<PythonInstallation | undefined> {
  const script = "import json, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix, *sys.path]))";
  const result = await execa(program, ["-I", "-c", script], { reject: false, stdin: "ignore" });
  if (result.failed) return undefined;
  const [executable = program, ...paths] = JSON.parse(result.stdout) as string[];
  const folders = [...paths, ...installationOf(executable)].filter((path) => existsSync(path));
  return { executable, folders: outsideSystem(folders.flatMap((path) => [path, realpathSync(path)])) };
}

/** A program's folder, and the installation that it is or links to a part of. */
function installationOf(program: string): string[] {
  const folder = dirname(realpathSync(program));
  return [dirname(program), folder, ...(basename(folder) === "bin" ? [dirname(folder)] : [])];
}

/** Leaves out what the sandbox has anyway, what another entry holds, and what would show the user's own files. */
export function outsideSystem(paths: string[]): string[] {
  const within = (path: string, folder: string): boolean => path === folder || path.startsWith(join(folder, "/"));
  const guarded = [homedir(), join(homedir(), ".local"), process.cwd()];
  const safe = [...new Set(paths)].filter(
    (path) => !SYSTEM_FOLDERS.some((folder) => within(path, folder)) && !guarded.some((own) => within(own, path)),
  );
  return safe.filter((path) => !safe.some((other) => other !== path && within(path, other)));
}
