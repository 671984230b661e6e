import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { UserError } from "../../base/errors.js";
import { findProgram } from "../../exec/sandbox/programs.js";

/** An installed Aider. */
export interface Aider {
  version: string;
  /** Its interpreter. */
  python: string;
  /** The interpreter's virtual environment, which works from any path, if it has one. */
  environment?: string;
  /** The `aider` package's folder. */
  source: string;
  /** The other folders that it reads. */
  folders: string[];
}

// It reads Aider's version without starting Aider.
const QUESTION = `
import importlib.metadata, importlib.util, json, sys
print(json.dumps([importlib.metadata.version("aider-chat"), sys.executable, sys.prefix, sys.base_prefix,
                  importlib.util.find_spec("aider").submodule_search_locations[0], *sys.path]))`;

export async function inspectAider(interpreter: string, shownAs: string): Promise<Aider> {
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  const result = await execa(interpreter, ["-c", QUESTION], {
    reject: false,
    stdin: "ignore",
    cwd: "/",
    env,
    extendEnv: false,
  });
  if (result.failed) {
    const reason = (result.stderr || result.shortMessage || "").trim().split("\n").at(-1);
    throw new UserError(`There is no working Aider at ${shownAs}: ${reason}`);
  }
  const [version = "", python = "", prefix = "", base = "", source = "", ...paths] = JSON.parse(
    result.stdout,
  ) as string[];
  const environment = prefix === base ? undefined : prefix;
  const folders = [base, dirname(dirname(realpathSync(python))), dirname(source), ...paths]
    .filter((path) => path !== "" && existsSync(path))
    .flatMap((path) => [path, realpathSync(path)]);
  return { version, python, environment, source, folders: [...new Set(folders)] };
}

/** The Python behind `--aider`: an `aider` command, the environment that holds it, or that environment's Python. */
export function interpreterOf(given: string): string {
  const path = (given.includes("/") ? undefined : findProgram(given)) ?? resolve(given);
  if (!existsSync(path))
    throw new UserError(`--aider ${given} does not exist. Give the path that \`which aider\` prints.`);
  if (statSync(path).isDirectory()) return join(path, "bin", "python");
  if (/\/python[\d.]*$/.test(path)) return path;
  // Installers name the interpreter in the first line or, where its path is long or has spaces, in the second.
  const named = /^#!(\/\S*python[\d.]*)(?: -\w+)?$|^'''exec' ["']?(\/.*?python[\d.]*)["']? /m.exec(headOf(path));
  const interpreter = named?.[1] ?? named?.[2] ?? join(dirname(realpathSync(path)), "python");
  if (existsSync(interpreter)) return interpreter;
  throw new UserError(
    `--aider ${given} is not Aider's own command. Give the Python environment in which Aider is installed.`,
  );
}

function headOf(path: string): string {
  const file = openSync(path, "r");
  const head = Buffer.alloc(1024);
  const size = readSync(file, head);
  closeSync(file);
  return head.toString("utf8", 0, size);
}
