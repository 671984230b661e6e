import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, join, posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { redactHostPaths } from "../base/host-paths.js";
import { packagePath } from "../base/package.js";
import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { type Ended, type Limits, runLimited } from "./sandbox/limited.js";
import { inPlace, pathInside } from "./sandbox/mounts.js";
import type { Sandbox } from "./sandbox/types.js";
import { fileEntry, type Layout, treeLayout, writeLayout } from "./write-tree.js";

/** Paths of the host are taken out of all its text. */
export interface Execution extends Ended {
  collected?: string;
}

interface Launch {
  command: string;
  /** From the repository's root. */
  cwd: string;
  limits: Limits;
  env: Record<string, string>;
  mounts: string[];
  /** Folders of the run that go in front of the PATH. */
  programs: string[];
  network?: boolean;
  collect?: string;
}

/** Where the copy and patchbench's test runners appear, inside the sandbox and in all output. */
const COPY = "/trial";
const RUNTIME = { host: packagePath("src/exec/runtime"), inside: "/patchbench" };
const LARGEST_REPORT = 32 * 1024 * 1024;

const SETTINGS = {
  LANG: "C.UTF-8",
  TZ: "UTC",
  CI: "true",
  NO_COLOR: "1",
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONHASHSEED: "0",
  PYTHONUTF8: "1",
  PYTHONUNBUFFERED: "1",
  npm_config_update_notifier: "false",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  COREPACK_ENABLE_AUTO_PIN: "0",
  // A sandbox that denies the machine's settings, and cannot hide them, would make these programs stop.
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  MAVEN_SKIP_RC: "1",
};

/** What a run starts with. */
interface RunFiles {
  files: Tree;
  cwd: string;
  home: Record<string, string>;
}

/** A run's folder: the files in `repo`, beside `home` and `tmp`. */
export function runLayout({ files, cwd, home }: RunFiles, blobs: Blobs): Layout {
  const layout = treeLayout(files, blobs, "repo/");
  for (const path of ["home", "tmp", posix.join("repo", cwd)]) {
    if (!layout.has(path)) layout.set(path, { kind: "folder" });
  }
  for (const [path, text] of Object.entries(home)) layout.set(`home/${path}`, fileEntry(text));
  return layout;
}

export function fillFolder(folder: string, contents: RunFiles, blobs: Blobs): void {
  writeLayout(folder, runLayout(contents, blobs));
}

/** The run's folder and the bundled runners, as the command sees them. */
export function placesInside(sandbox: Sandbox, folder: string): { root: string; runtime: string } {
  return { root: pathInside(sandbox, { host: folder, inside: COPY }), runtime: pathInside(sandbox, RUNTIME) };
}

/** Runs a command in a folder that `fillFolder` laid out. */
export async function launch(sandbox: Sandbox, folder: string, order: Launch): Promise<Execution> {
  const { root, runtime } = placesInside(sandbox, folder);
  const home = join(root, "home");
  const tmp = join(root, "tmp");
  const env = {
    ...SETTINGS,
    HOME: home,
    TMPDIR: tmp,
    PATCHBENCH_RUNTIME: runtime,
    // Java takes the home folder from the user's account, not from HOME.
    MAVEN_OPTS: `-Duser.home=${home} -Djava.io.tmpdir=${tmp}`,
    GRADLE_USER_HOME: join(home, ".gradle"),
    ...order.env,
    PATH: [...order.programs.map((path) => join(root, path)), order.env.PATH].join(delimiter),
  };
  const copy = { host: folder, inside: COPY };
  const view = {
    writable: [copy, { host: join(folder, "tmp"), inside: "/tmp" }],
    readOnly: [...inPlace(order.mounts), RUNTIME],
    cwd: join(root, "repo", order.cwd),
    network: order.network,
  };
  const ended = await runLimited(sandbox, view, order.command, env, order.limits);
  const collected = order.collect && readInside(folder, join(folder, "repo", order.cwd, order.collect));
  const shownAs = {
    [folder]: COPY,
    [RUNTIME.host]: RUNTIME.inside,
    ...Object.fromEntries(order.mounts.map((path) => [path, `/toolchain/${basename(path)}`])),
  };
  const redact = (text: string): string => redactHostPaths(text, shownAs);
  return {
    ...ended,
    stdout: redact(ended.stdout),
    stderr: redact(ended.stderr),
    collected: collected && redact(collected),
  };
}

/** A command's output for people and models, with the limit that stopped it. */
export function outputOf(execution: Execution): string {
  const why = { time: "The command ran out of time.", output: "The command printed more than 8 MiB." };
  const parts = [execution.stdout, execution.stderr, execution.stopped ? why[execution.stopped] : ""];
  // Some runners colour their output whatever NO_COLOR says.
  return parts.flatMap((part) => stripVTControlCharacters(part).trimEnd() || []).join("\n");
}

/** The code that ran may have left a link or a pipe in the file's place. */
function readInside(folder: string, path: string): string | undefined {
  if (!existsSync(path) || !realpathSync(path).startsWith(`${folder}/`)) return undefined;
  const stats = statSync(path);
  return stats.isFile() && stats.size <= LARGEST_REPORT ? readFileSync(path, "utf8") : undefined;
}
