import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../base/errors.js";
import { findProgram } from "../sandbox/programs.js";
import { printedBy } from "./output.js";
import type { OutsideTool } from "./outside-tool.js";

const HOW = "Install it with `apt-get install z3` or `brew install z3`.";

/** The Z3 solver, as `$Z3`. */
export const z3: OutsideTool = {
  async provide() {
    const { path } = await findZ3();
    // A build outside the system's folders loads its shared libraries from beside its own.
    const libraries = join(path, "../../lib");
    return { mounts: existsSync(join(libraries, "libz3.so")) ? [path, libraries] : [path], env: { Z3: path } };
  },
  async describe() {
    const { path, version } = await findZ3();
    return `Z3 ${version} at ${path}`;
  },
};

async function findZ3(): Promise<{ path: string; version: string }> {
  const path = findProgram("z3");
  if (!path) throw new UserError(`Z3 is needed, and there is no z3 on PATH. ${HOW}`);
  const version = (await printedBy(path, ["--version"]))?.match(/Z3 version (\S+)/)?.[1];
  if (!version) throw new UserError(`${path} does not answer --version as Z3 does. ${HOW}`);
  return { path: realpathSync(path), version };
}
