import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { UserError } from "../../base/errors.js";
import { cachePath } from "../../base/package.js";
import { findProgram } from "../../exec/sandbox/programs.js";
import { ownGroup } from "../../exec/sandbox/scratch.js";
import { tryLock } from "../../store/lock.js";
import { type Aider, inspectAider, interpreterOf } from "./inspect.js";

export const AIDER_VERSION = "0.86.2";

/** Ends the installer when its input closes. Left running by a killed patchbench, it would write into the next install. */
const WHILE_WE_LIVE = 'exec 3<&0; (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" </dev/null';

type Progress = (line: string) => void;

/** The user's own Aider at `path`, or else patchbench's private one, which is installed on first use. */
export async function findAider(path?: string, progress: Progress = () => {}): Promise<Aider> {
  if (path !== undefined) return inspectAider(interpreterOf(path), path);
  if (!isInstalled()) await installOnce(progress);
  return inspectAider(privatePython(), `${privateFolder()} (remove that folder to install it again)`);
}

export function isInstalled(): boolean {
  // The mark is written last, so an install that was cut short has none.
  return existsSync(join(privateFolder(), "installed")) && existsSync(privatePython());
}

export function privateFolder(): string {
  return cachePath(`aider-${AIDER_VERSION}`);
}

function privatePython(): string {
  return join(privateFolder(), "bin", "python");
}

async function installOnce(progress: Progress): Promise<void> {
  mkdirSync(cachePath(), { recursive: true });
  let release = tryLock(`${privateFolder()}.lock`);
  if (!release) progress("Another patchbench is installing Aider. Waiting for it.");
  for (; !release; release = tryLock(`${privateFolder()}.lock`)) await sleep(250);
  try {
    if (!isInstalled()) await install(privateFolder(), progress);
  } finally {
    release();
  }
}

async function install(folder: string, progress: Progress): Promise<void> {
  if (existsSync(folder)) progress("An earlier install of Aider was not finished. Starting it again.");
  progress(`Installing Aider ${AIDER_VERSION} into ${folder}. This happens once, and takes a minute or two.`);
  const requirement = `aider-chat==${AIDER_VERSION}`;
  const uv = findProgram("uv");
  rmSync(folder, { recursive: true, force: true });
  if (uv) {
    await installStep(uv, ["venv", "--no-project", "--python", ">=3.10,<3.13", folder]);
    // The sandbox cannot write bytecode, and would compile Aider again at every start.
    await installStep(uv, ["pip", "install", "--compile-bytecode", "--python", privatePython(), requirement]);
  } else {
    await installStep(await findPython(), ["-m", "venv", folder]);
    await installStep(privatePython(), ["-I", "-m", "pip", "install", "--no-input", "--no-user", requirement]);
  }
  writeFileSync(join(folder, "installed"), "");
}

/** A Python that Aider supports, and that can make an environment. */
export async function findPython(): Promise<string> {
  const check = "import sys, venv, ensurepip; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 12))";
  for (const name of ["python3", "python3.12", "python3.11", "python3.10", "python"]) {
    const program = findProgram(name);
    if (program && !(await execa(program, ["-c", check], { reject: false })).failed) return program;
  }
  throw new UserError(
    "Installing Aider needs uv, or Python 3.10 to 3.12 with its venv module (python3-venv on Debian). Install one, or give your own Aider with --aider PATH.",
  );
}

/** The installer's output is shown only if it fails. */
async function installStep(program: string, args: string[]): Promise<void> {
  const child = execa("sh", ["-c", WHILE_WE_LIVE, "sh", program, ...args], {
    cwd: cachePath(),
    all: true,
    reject: false,
    detached: true,
  });
  const endGroup = ownGroup(child.pid);
  const result = await child;
  endGroup();
  if (!result.failed) return;
  const output = withoutPassword(result.all || result.shortMessage || "")
    .split("\n")
    .slice(-8)
    .join("\n");
  throw new UserError(
    `Aider could not be installed. Check the network and the disk, or give your own with --aider PATH.\n${output}`,
  );
}

/** The address of a private package index may hold a password. */
function withoutPassword(text: string): string {
  return text.replace(/\/\/[^/\s@]+@/g, "//");
}
