import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { readProgram } from "../../exec/sandbox/program-files.js";
import { isWithin, namesIn } from "../../exec/sandbox/programs.js";
import { pathInside } from "../repository/working-files.js";
import { isVenv } from "./copy.js";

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
  const venv = active ? pathInside(root, active) : venvs.includes(".venv") ? ".venv" : venvs[0];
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
  return stdout.split("\n").flatMap((site) =>
    namesIn(site).flatMap((name) => {
      const text = (): string => readFileSync(join(site, name), "utf8");
      if (/\.(?:pth|egg-link)$/.test(name))
        return text()
          .split(/\r?\n/)
          .filter((line) => line.startsWith(root));
      if (!/^_+editable.*\.py$/.test(name)) return [];
      return [...text().matchAll(/'(\/[^']+)'/g)].map(([, path = ""]) => dirname(path));
    }),
  );
}
