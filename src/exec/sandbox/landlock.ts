import { cachePath, packagePath } from "../../base/package.js";
import { glob } from "./installation.js";
import { behindShim, managerOf } from "./program-files.js";
import { findProgram, isProgram } from "./programs.js";
import { SYSTEM_FOLDERS, systemSettings } from "./system-paths.js";
import type { Backend, Sandbox, View } from "./types.js";

const NO_PYTHON = "It is applied by a Python script, and there is no python3.";
const DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/** Linux's own access rules, which need no namespace, and so work where bubblewrap is blocked. See landlock/main.py. */
export const landlock: Backend = {
  name: "landlock",
  platform: "linux",
  open: () => openLandlock(),
  fix(reason) {
    if (reason === NO_PYTHON) return "Install Python 3.8 or later.";
    return "It needs Linux 5.13 on x86-64 or ARM64 with landlock in the kernel's lsm= list, and in a container Docker 23.";
  },
};

/** With `version`, no more of Landlock is used than that version has. */
export async function openLandlock(version?: number): Promise<Sandbox | string> {
  const python = await findPython();
  if (!python) return NO_PYTHON;
  // The flags keep the command's variables and working folder from choosing what this Python imports.
  const helper = ["-I", "-S", "-B", packagePath("src/exec/sandbox/landlock/main.py")];
  if (version !== undefined) helper.push(`version=${version}`);
  const system = [...SYSTEM_FOLDERS, ...systemSettings(), "/proc"];
  return {
    name: "landlock",
    confines: true,
    remapsPaths: false,
    startFailure: /^landlock: .*\n$/,
    wrap: (view, argv) => [python, ...helper, ...rulesOf(view, system), "--", ...argv],
  };
}

function rulesOf(view: View, system: string[]): string[] {
  const readable = [...system, ...view.readOnly.map(({ host }) => host)];
  const writable = [...DEVICES, ...view.writable.map(({ host }) => host)];
  const rules = [`parent=${process.pid}`];
  if (view.network) rules.push("network=open", "read=/etc/resolv.conf");
  if (view.relay) rules.push(`port=${view.relay.port}`, `sockets=${view.relay.sockets}`);
  return [...rules, ...readable.map((path) => `read=${path}`), ...writable.map((path) => `write=${path}`)];
}

/** The system's Python starts fastest. The one that was installed for Aider serves where there is no other. */
async function findPython(): Promise<string | undefined> {
  if (isProgram("/usr/bin/python3")) return "/usr/bin/python3";
  const onPath = findProgram("python3");
  const manager = onPath && managerOf(onPath);
  const python = manager ? await behindShim(manager, "python3") : onPath;
  return python ?? glob(cachePath(), "aider-*/bin/python").find(isProgram);
}
