import { delimiter, dirname, join, relative } from "node:path";
import { packagePath } from "../../../base/package.js";
import { inPlace, pathInside } from "../../../exec/sandbox/mounts.js";
import { outsideSystem, type Toolchain } from "../../../exec/sandbox/toolchain.js";
import type { Sandbox, View } from "../../../exec/sandbox/types.js";
import type { Aider } from "../inspect.js";

/** Aider calls outside unless told not to, and reads whatever the environment offers. This is all that it gets. */
export const AIDER_ENV = {
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
  HF_HUB_OFFLINE: "1",
  BROWSER: "true",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  PYTHONUTF8: "1",
  PYTHONHASHSEED: "0",
  PYTHONDONTWRITEBYTECODE: "1",
  OPENBLAS_NUM_THREADS: "1",
  COLUMNS: "10000",
  LANG: "C.UTF-8",
  SHELL: "/bin/sh",
};

/** What one launcher has of the host. `root` holds the folders `trial` and `tmp`; `sockets` holds the proxy's socket. */
export interface HostSide {
  root: string;
  sockets: string;
  port: number;
  toolchain: Toolchain;
}

/** What Aider can see. */
export interface Surroundings {
  view: View;
  env: Record<string, string>;
  /** These paths are as Aider sees them. */
  trial: string;
  python: string;
  scripts: string;
  repairScripts: string;
  sockets: string;
  /** The name that stands for each of the host's paths in records. */
  shownAs: Record<string, string>;
}

/** Fixed paths, where the sandbox can give them, keep the host out of prompts and make Aider's order of files repeatable. */
export function surroundingsOf(aider: Aider, sandbox: Sandbox, host: HostSide): Surroundings {
  const trial = { host: join(host.root, "trial"), inside: "/trial" };
  const tmp = { host: join(host.root, "tmp"), inside: "/tmp" };
  const scripts = { host: packagePath("src/tools/aider/process"), inside: "/patchbench" };
  const repair = { host: packagePath("src/tools/aider/repair"), inside: "/patchbench-repair" };
  const sockets = { host: host.sockets, inside: "/run/patchbench" };
  const environment = aider.environment === undefined ? undefined : { host: aider.environment, inside: "/aider" };
  const programs = inPlace(outsideSystem([...aider.folders, ...host.toolchain.mounts]));
  const cwd = pathInside(sandbox, trial);

  const view = {
    writable: [trial, tmp],
    readOnly: [...programs, scripts, repair, sockets],
    cwd,
    relay: { port: host.port, sockets: host.sockets },
    init: true,
  };
  const env: Record<string, string> = {
    ...AIDER_ENV,
    HOME: join(cwd, "home"),
    TMPDIR: pathInside(sandbox, tmp),
    PATH: [join(cwd, "bin"), host.toolchain.env.PATH].join(delimiter),
  };
  const shownAs = Object.fromEntries(outsideSystem(aider.folders).map((folder) => [folder, "/python"]));
  shownAs[trial.host] = trial.inside;
  shownAs[scripts.host] = scripts.inside;
  shownAs[repair.host] = repair.inside;
  if (!sandbox.confines) env.PATCHBENCH_FENCE = host.root;

  let { python } = aider;
  if (environment) {
    view.readOnly.push(environment);
    shownAs[environment.host] = environment.inside;
    if (sandbox.remapsPaths) python = join(environment.inside, relative(environment.host, python));
  } else {
    // Packages installed with `pip --user` are found through HOME, which is empty here.
    env.PYTHONPATH = dirname(aider.source);
  }
  return {
    view,
    env,
    trial: cwd,
    python,
    scripts: pathInside(sandbox, scripts),
    repairScripts: pathInside(sandbox, repair),
    sockets: pathInside(sandbox, sockets),
    shownAs,
  };
}
