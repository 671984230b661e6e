import { existsSync, realpathSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { LRUCache } from "lru-cache";
import { UserError } from "../base/errors.js";
import type { Blobs } from "../schema/blobs.js";
import type { Scenario } from "../schema/scenario.js";
import { type Tree, treeId } from "../schema/tree.js";
import { CommandQueue } from "./command-queue.js";
import { type Execution, launch, placesInside, runLayout } from "./launch.js";
import { ReusedFolder } from "./reused-folder.js";
import { isWithin } from "./sandbox/programs.js";
import type { Sandbox } from "./sandbox/sandbox.js";
import { removeFolder } from "./sandbox/scratch.js";
import { type Toolchain, toolchainFor } from "./sandbox/toolchain.js";
import { scriptsOf } from "./scripts.js";
import { type Installation, install } from "./setup/install.js";
import { manifestsOf } from "./setup/manifests.js";
import { Setups } from "./setup/setups.js";
import { runFolder } from "./setup/working-copy.js";
import { provideTools } from "./tools.js";
import { prepareTypeScript } from "./typescript.js";
import type { Layout } from "./write-tree.js";

export { type Execution, outputOf } from "./launch.js";

export interface Command {
  /** Exactly these files are in the copy, beside what `setup` installed. */
  files: Tree;
  /** Run by `sh` in the scenario's working folder. */
  command: string;
  /** Shell code of patchbench's own that runs first, in the same shell. It has no say in which programs are shown. */
  preamble?: string;
  /** Seconds and MiB; the scenario's own by default. */
  timeout?: number;
  memory?: number;
  /** Outside tools that the command calls. */
  needs?: readonly string[];
  /** A file to read back afterwards, from the working folder. */
  collect?: string;
  /** Run it even if the same command has run on the same files, and keep the result from later calls. */
  fresh?: boolean;
}

/** What the executor needs to know of a scenario. */
export type Workspace = Pick<Scenario, "files" | "test" | "setup"> & Partial<Pick<Scenario, "tests" | "reference">>;

export interface ExecutorOptions {
  /** Whether a scenario's `setup` may run, with the network. True by default. */
  allowSetup?: boolean;
  /** Called when a setup command starts, which can take minutes. */
  onSetup?: (command: string, ended: Promise<unknown>) => void;
}

/** A run's folder, laid out and lent for one command. */
interface BorrowedFolder {
  folder: string;
  giveBack(): void;
}

/** The exit code with which a shell reports SIGKILL. */
const KILLED = 137;

/** Runs commands on fresh copies of files. Every arm's code, and all extracted code, goes through here. */
export class Executor {
  readonly #queue = new CommandQueue();
  readonly #running = new Map<string, Promise<Execution>>();
  readonly #done = new LRUCache<string, Execution>({
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: ({ stdout, stderr, collected = "" }) => stdout.length + stderr.length + collected.length + 500,
  });
  readonly #idleFolders: ReusedFolder[] = [];
  readonly #setups: Setups;
  readonly #allowSetup: boolean;

  constructor(
    readonly sandbox: Sandbox,
    readonly blobs: Blobs,
    { allowSetup = true, onSetup }: ExecutorOptions = {},
  ) {
    this.#allowSetup = allowSetup;
    this.#setups = new Setups(blobs, (order) =>
      this.#queue.add(() => {
        const ended = install(sandbox, blobs, order);
        onSetup?.(order.command, ended);
        return ended;
      }),
    );
  }

  /** A failure of the command is a result. This throws only where the command could not be run at all. */
  async run(workspace: Workspace, { fresh, ...command }: Command): Promise<Execution> {
    const installation = workspace.setup && (await this.#install(workspace, workspace.setup));
    const key = JSON.stringify([workspace.test, installation?.folder, { ...command, files: treeId(command.files) }]);
    const execute = (): Promise<Execution> => this.#queue.add(() => this.#execute(workspace, command, installation));
    if (fresh) return execute();
    const earlier = this.#done.get(key) ?? this.#running.get(key);
    if (earlier) {
      const execution = await earlier;
      return isRepeatable(execution) ? execution : execute();
    }
    const running = execute();
    this.#running.set(key, running);
    try {
      const execution = await running;
      if (isRepeatable(execution)) this.#done.set(key, execution);
      return execution;
    } finally {
      this.#running.delete(key);
    }
  }

  async #install(workspace: Workspace, setup: NonNullable<Workspace["setup"]>): Promise<Installation> {
    if (!this.#allowSetup) {
      throw new UserError(
        `A scenario has a setup command, which runs with the network: ${setup.command}\nAdd --allow-setup to run it.`,
      );
    }
    // A change may need a package that the starting code does not. Nothing else of the answer is there to be built.
    const files = { ...workspace.files, ...manifestsOf({ ...workspace.reference, ...workspace.tests }) };
    const { cwd = "", memory } = workspace.test;
    return this.#setups.installation({ ...setup, files, cwd, memory, toolchain: await this.#toolchain(workspace, "") });
  }

  /** From the scenario's scripts, never the model's, which could otherwise ask for any program of the user's. */
  #toolchain({ files, tests = {}, setup }: Workspace, command: string): Promise<Toolchain> {
    return toolchainFor(scriptsOf(`${setup?.command ?? ""}\n${command}`, files, tests, this.blobs));
  }

  async #execute(workspace: Workspace, order: Command, installation?: Installation): Promise<Execution> {
    const { files, command, collect, needs = [] } = order;
    const { cwd = "", timeout, memory } = workspace.test;
    const [toolchain, tools] = await Promise.all([this.#toolchain(workspace, command), provideTools(needs)]);
    const layout = runLayout({ files, cwd, home: { ...toolchain.home, ...installation?.home } }, this.blobs);
    const { folder, giveBack } = installation
      ? await this.#borrowInstalled(installation, layout, collect && posix.join("repo", cwd, collect))
      : this.#borrowPlain(layout);
    try {
      // A project that installs packages brings its own way to run TypeScript, unless it uses the bundled runner.
      const compiles = !installation || command.includes("PATCHBENCH_RUNTIME");
      const typescript =
        compiles && (await prepareTypeScript(files, this.blobs, folder, placesInside(this.sandbox, folder)));
      return await launch(this.sandbox, folder, {
        command: order.preamble === undefined ? command : `${order.preamble}\n${command}`,
        cwd,
        collect,
        limits: { timeout: order.timeout ?? timeout, memory: order.memory ?? memory },
        env: { ...toolchain.env, ...tools.env, ...typescript },
        mounts: [...toolchain.mounts, ...tools.mounts],
        programs: installation?.programs ?? [],
      });
    } finally {
      giveBack();
    }
  }

  #borrowPlain(layout: Layout): BorrowedFolder {
    const used = this.#idleFolders.pop();
    const folder = used ?? new ReusedFolder(runFolder());
    try {
      folder.hold(layout);
    } catch (error) {
      removeFolder(folder.path);
      // The last run may have left its folder past mending.
      if (used) return this.#borrowPlain(layout);
      throw error;
    }
    return { folder: folder.path, giveBack: () => this.#idleFolders.push(folder) };
  }

  async #borrowInstalled(installation: Installation, layout: Layout, report?: string): Promise<BorrowedFolder> {
    const copy = await this.#setups.borrow(installation, layout);
    // A report that the setup left would be read as this run's, if the tests never wrote their own.
    if (report !== undefined && !layout.has(report)) removeInside(copy.folder, report);
    return { folder: copy.folder, giveBack: () => this.#setups.giveBack(copy) };
  }
}

/** Removes a file, unless the way to it leads out of the folder through a link. */
function removeInside(folder: string, path: string): void {
  const file = join(folder, path);
  if (existsSync(file) && isWithin(realpathSync(dirname(file)), folder)) removeFolder(file);
}

/** A limit that was reached, or a kill from outside, may be the machine's doing. It says nothing about another run of the same files. */
function isRepeatable({ stopped, exitCode }: Execution): boolean {
  return stopped === undefined && exitCode !== null && exitCode !== KILLED;
}
