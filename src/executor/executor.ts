import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import PQueue from "p-queue";
import type { Blobs } from "../record/blobs.js";
import { packagePath } from "../record/package.js";
import type { Scenario } from "../record/scenario.js";
import { type Tree, treeId } from "../record/tree.js";
import { type Ended, runLimited } from "../sandbox/limited.js";
import { inPlace, type Sandbox } from "../sandbox/sandbox.js";
import { removeFolder, scratchFolder } from "../sandbox/scratch.js";
import { toolchainFor } from "../sandbox/toolchain.js";
import { provideTools } from "./tools.js";
import { prepareTypeScript } from "./typescript.js";
import { writeTree } from "./write-tree.js";

export interface Command {
  /** Exactly these files are in the copy. */
  files: Tree;
  /** Run by `sh` in the scenario's working folder. */
  command: string;
  /** Seconds and MiB; the scenario's own by default. */
  timeout?: number;
  memory?: number;
  /** Outside tools that the command calls. */
  needs?: readonly string[];
  /** A file to read back afterwards, from the working folder. */
  collect?: string;
  /** Run it even if the same command has run on the same files. */
  fresh?: boolean;
}

/** Paths of the host are taken out of all its text. */
export interface Execution extends Ended {
  collected?: string;
}

/** What the executor needs to know of a scenario. */
export type Workspace = Pick<Scenario, "files" | "test" | "setup">;

/** Where the copy and patchbench's test runners appear, inside the sandbox and in all output. */
const COPY = "/trial";
const RUNTIME = "/patchbench";
const LARGEST_REPORT = 32 * 1024 * 1024;

/** Runs commands on fresh copies of files. Every arm's code, and all extracted code, goes through here. */
export class Executor {
  readonly #queue = new PQueue({ concurrency: availableParallelism() });
  readonly #running = new Map<string, Promise<Execution>>();
  readonly #done = new LRUCache<string, Execution>({
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: ({ stdout, stderr, collected = "" }) => stdout.length + stderr.length + collected.length + 500,
  });

  constructor(
    readonly sandbox: Sandbox,
    readonly blobs: Blobs,
  ) {}

  /** A failure of the command is a result. This throws only where the command could not be run at all. */
  async run(workspace: Workspace, { fresh, ...command }: Command): Promise<Execution> {
    const key = JSON.stringify([workspace.test, workspace.setup, { ...command, files: treeId(command.files) }]);
    const earlier = fresh ? undefined : (this.#done.get(key) ?? this.#running.get(key));
    if (earlier) return earlier;
    const running = this.#queue.add(() => this.#execute(workspace, command));
    if (fresh) return running;
    this.#running.set(key, running);
    try {
      this.#done.set(key, await running);
      return running;
    } finally {
      this.#running.delete(key);
    }
  }

  async #execute({ test, setup }: Workspace, command: Command): Promise<Execution> {
    const [toolchain, tools] = await Promise.all([toolchainFor(command.command), provideTools(command.needs ?? [])]);
    const folder = scratchFolder("run-");
    try {
      const cwd = join("repo", test.cwd ?? "");
      for (const part of ["repo", "home", "tmp"]) mkdirSync(join(folder, part));
      writeTree(join(folder, "repo"), command.files, this.blobs);
      mkdirSync(join(folder, cwd), { recursive: true });
      const hostRuntime = packagePath("src/executor/runtime");
      const [root, runtime] = this.sandbox.bubblewrap ? [COPY, RUNTIME] : [folder, hostRuntime];
      const env = {
        ...{
          HOME: join(root, "home"),
          TMPDIR: join(root, "tmp"),
          LANG: "C.UTF-8",
          TZ: "UTC",
          CI: "true",
          NO_COLOR: "1",
        },
        ...{ PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONUNBUFFERED: "1" },
        PATCHBENCH_RUNTIME: runtime,
        ...toolchain.env,
        ...tools.env,
        // A project that installs packages brings its own way to run TypeScript.
        ...(setup ? {} : await prepareTypeScript(command.files, this.blobs, folder, { root, runtime })),
      };
      const view = {
        writable: { [COPY]: folder, "/tmp": join(folder, "tmp") },
        readOnly: { ...inPlace([...toolchain.mounts, ...tools.mounts]), [RUNTIME]: hostRuntime },
        cwd: join(root, cwd),
      };
      const limits = { timeout: command.timeout ?? test.timeout, memory: command.memory ?? test.memory };
      const ended = await runLimited(this.sandbox, view, command.command, env, limits);
      const collected = command.collect && readInside(folder, join(folder, cwd, command.collect));
      const places = [[folder, COPY], [hostRuntime, RUNTIME], ...toolchain.mounts.map((path) => [path, "/toolchain"])];
      const neutral = (text: string): string => places.reduce((all, [from = "", to]) => all.split(from).join(to), text);
      return {
        ...ended,
        stdout: neutral(ended.stdout),
        stderr: neutral(ended.stderr),
        collected: collected && neutral(collected),
      };
    } finally {
      removeFolder(folder);
    }
  }
}

/** A command's output for people and models, with the limit that stopped it. */
export function outputOf(execution: Execution): string {
  const why = { time: "The command ran out of time.", output: "The command printed more than 8 MiB." };
  const parts = [execution.stdout, execution.stderr, execution.stopped ? why[execution.stopped] : ""];
  return parts.flatMap((part) => part.trimEnd() || []).join("\n");
}

/** The code that ran may have left a link or a pipe in the file's place. */
function readInside(folder: string, path: string): string | undefined {
  if (!existsSync(path) || !realpathSync(path).startsWith(`${folder}/`)) return undefined;
  const stats = statSync(path);
  return stats.isFile() && stats.size <= LARGEST_REPORT ? readFileSync(path, "utf8") : undefined;
}
