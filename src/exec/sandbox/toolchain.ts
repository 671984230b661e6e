import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { glob, holdsOwnFiles, installationOf, isInstallation } from "./installation.js";
import { behindShim, managerOf, readProgram, wordsOf } from "./program-files.js";
import { findProgram, isProgram, isWithin, namesIn, pathFolders } from "./programs.js";
import { isSystemPath } from "./system-paths.js";

/** The user's programs, as a confined command gets them. */
export interface Toolchain {
  /** Folders and files to mount read-only at their own paths. */
  mounts: string[];
  env: Record<string, string>;
  /** Files that the command's home folder must hold. */
  home: Record<string, string>;
}

const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

/** Build tools call these without being told to. */
const ALWAYS = ["python3", "python", "node", "npm", "npx", "java", "javac", "git", "make", "cc"];
const RUSTUP_PROXIES = ["rustup", "cargo", "rustc", "rustdoc", "rustfmt", "cargo-fmt", "cargo-clippy", "clippy-driver"];
const HOMES = ["JAVA_HOME", "GOROOT"];

const indexes = new Map<string, Set<string>>();
const known = new Map<string, Promise<Toolchain>>();

/** Finds the languages on the PATH, and the programs that this shell code names, wherever they are installed. */
export function toolchainFor(code: string): Promise<Toolchain> {
  const { PATH = "", HOME, PATCHBENCH_TOOLCHAIN } = process.env;
  const index = indexes.get(PATH) ?? new Set(pathFolders().flatMap(namesIn));
  indexes.set(PATH, index);
  const names = wordsOf(code).filter((word) => index.has(word) || (isAbsolute(word) && isProgram(word)));
  const key = JSON.stringify([PATH, HOME, PATCHBENCH_TOOLCHAIN, names.sort()]);
  const toolchain = known.get(key) ?? discover(names);
  known.set(key, toolchain);
  return toolchain;
}

/** Leaves out what the sandbox has anyway, what another entry holds, and what would show the user's own files. */
export function outsideSystem(paths: string[]): string[] {
  const safe = [...new Set(paths)].filter((path) => !isSystemPath(path) && !holdsOwnFiles(path));
  return safe.filter((path) => !safe.some((other) => other !== path && isWithin(path, other)));
}

async function discover(names: string[]): Promise<Toolchain> {
  const homes = HOMES.flatMap((name) => (process.env[name] ? [[name, process.env[name]] as const] : []));
  const folders = [...pathFolders(), dirname(process.execPath), ...SYSTEM_PATH].filter((path) => existsSync(path));
  const rust = rustup();
  const userSites = pythonUserSites();
  const mounts = [...rust.mounts, ...Object.values(userSites), ...extraFolders()];
  const wanted = new Set([...ALWAYS, ...names, ...rust.programs, process.execPath]);
  for (const bin of [...folders, ...homes.map(([, home]) => join(home, "bin"))]) {
    if (isSystemPath(bin) || !existsSync(bin)) continue;
    for (const prefix of new Set([dirname(bin), dirname(realpathSync(bin))])) {
      if (isInstallation(prefix)) mounts.push(...installationOf(join(prefix, "bin", "program")));
    }
    // Of a venv, the programs alone: people keep keys in its `activate` script.
    if (existsSync(join(bin, "../pyvenv.cfg"))) for (const name of namesIn(bin)) wanted.add(join(bin, name));
  }
  for (const word of wanted) {
    const program = isAbsolute(word) ? word : await locate(word, folders);
    if (!program || !(isProgram(program) || (program.includes("/node_modules/") && existsSync(program)))) continue;
    const needs = readProgram(program);
    mounts.push(...needs.mounts);
    for (const call of needs.calls) wanted.add(call);
  }
  const shown = outsideSystem(mounts);
  const visible = (path: string): boolean =>
    isSystemPath(path) || shown.some((mount) => isWithin(path, mount) || dirname(mount) === path);
  const path = folders.map((folder) => (isSystemPath(folder) ? folder : realpathSync(folder))).filter(visible);
  return {
    mounts: shown,
    env: { PATH: [...new Set(path)].join(delimiter), ...Object.fromEntries(homes), ...rust.env },
    home: Object.fromEntries(
      Object.entries(userSites).map(([place, site]) => [
        join(place, "patchbench.pth"),
        `import site; site.addsitedir(${JSON.stringify(site)})\n`,
      ]),
    ),
  };
}

/** The program that the name means. The folder behind a shim is put in `folders`, in front of the shims. */
async function locate(name: string, folders: string[]): Promise<string | undefined> {
  for (const [index, folder] of folders.entries()) {
    const path = join(folder, name);
    if (!isProgram(path)) continue;
    const manager = managerOf(path);
    if (!manager) return path;
    const program = await behindShim(manager, name);
    if (!program || isSystemPath(program)) continue;
    folders.splice(index, 0, dirname(program));
    return program;
  }
  return undefined;
}

/** rustup's toolchains, and nothing of `~/.cargo` but its programs: the registry's token is kept there. */
function rustup(): { programs: string[]; mounts: string[]; env: Record<string, string> } {
  const home = process.env.RUSTUP_HOME || join(homedir(), ".rustup");
  if (!findProgram("cargo") || !existsSync(home)) return { programs: [], mounts: [], env: {} };
  const chosen = process.env.RUSTUP_TOOLCHAIN;
  return {
    programs: RUSTUP_PROXIES,
    mounts: [join(home, "toolchains"), join(home, "settings.toml")],
    env: { RUSTUP_HOME: home, RUSTUP_AUTO_INSTALL: "0", ...(chosen ? { RUSTUP_TOOLCHAIN: chosen } : {}) },
  };
}

/** What `pip install --user` installed, by the place where Python looks for it in a home folder. */
function pythonUserSites(): Record<string, string> {
  const base = process.env.PYTHONUSERBASE || join(homedir(), ".local");
  return Object.fromEntries([
    ...glob(base, "lib/python3*/site-packages").map((site) => [join(".local", relative(base, site)), site]),
    ...glob(homedir(), "Library/Python/*/lib/python/site-packages").map((site) => [relative(homedir(), site), site]),
  ]);
}

function extraFolders(): string[] {
  return (process.env.PATCHBENCH_TOOLCHAIN ?? "").split(delimiter).filter((path) => isAbsolute(path));
}
