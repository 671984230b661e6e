import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { readProgram } from "../../exec/sandbox/program-files.js";
import { isWithin, namesIn } from "../../exec/sandbox/programs.js";
import { pathInside } from "../repository/working-files.js";
import { isVenv } from "./copied-files.js";

/** What a Python project needs in order to import the copy's code. Paths are from the repository's top. */
export interface PythonSetup {
  /** The environment in the repository whose programs go first on the PATH. */
  venv: string | undefined;
  /** The interpreters that its environments link to. */
  mounts: string[];
  importPaths: string[];
}

const PROJECT_FILES = ["pyproject.toml", "setup.py", "setup.cfg"];
const SITES = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')";

export async function pythonSetup(root: string): Promise<PythonSetup> {
  const { VIRTUAL_ENV, PYTHONPATH = "" } = process.env;
  const venvs = namesIn(root).filter((name) => isVenv(join(root, name)));
  const active = VIRTUAL_ENV && existsSync(VIRTUAL_ENV) ? realpathSync(VIRTUAL_ENV) : undefined;
  const likeliest = venvs.includes(".venv") ? ".venv" : venvs[0];
  const venv = active ? pathInside(root, active) : likeliest;
  const interpreters = [...venvs, ...(venv ? [venv] : [])].map((name) => join(root, name, "bin/python"));
  const isProject = PROJECT_FILES.some((name) => existsSync(join(root, name)));
  const given = PYTHONPATH.split(delimiter).flatMap((path) => (path ? resolve(root, path) : []));
  const installed = isProject && venv === undefined ? await editableInstalls(root) : [];
  return {
    venv,
    mounts: interpreters
      .filter((path) => existsSync(path))
      .flatMap((path) => readProgram(path).mounts.filter((mount) => !isWithin(mount, root))),
    importPaths: [...given, ...installed].flatMap((path) => pathInside(root, path) ?? []),
  };
}

/** After `pip install -e`, an environment elsewhere imports the original, unless the copy comes first. */
async function editableInstalls(root: string): Promise<string[]> {
  const { stdout = "" } = await execa("python3", ["-B", "-c", SITES], { cwd: "/", reject: false, timeout: 60_000 });
  return stdout.split("\n").flatMap((site) => namesIn(site).flatMap((name) => foldersNamedIn(join(site, name), root)));
}

/** The folders that a file in site-packages adds to the import path: as lines, or as strings in a finder module. */
function foldersNamedIn(file: string, root: string): string[] {
  if (/\.(?:pth|egg-link)$/.test(file)) {
    const lines = readFileSync(file, "utf8").split(/\r?\n/);
    return lines.filter((line) => line.startsWith(root));
  }
  if (!/^_+editable.*\.py$/.test(basename(file))) return [];
  return [...readFileSync(file, "utf8").matchAll(/'(\/[^']+)'/g)].map(([, path = ""]) => dirname(path));
}
