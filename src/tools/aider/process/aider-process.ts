import { mkdirSync, readdirSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { UserError } from "../../../base/errors.js";
import { packagePath } from "../../../base/package.js";
import { inPlace } from "../../../exec/sandbox/mounts.js";
import { findProgram } from "../../../exec/sandbox/programs.js";
import type { Sandbox } from "../../../exec/sandbox/sandbox.js";
import { ownGroup, removeFolder, scratchFolder, socketFolder } from "../../../exec/sandbox/scratch.js";
import { outsideSystem, toolchainFor } from "../../../exec/sandbox/toolchain.js";
import { Proxy as RecordingProxy } from "../../../model/proxy.js";
import type { Aider } from "../inspect.js";

/** The launcher ended, through no fault of the trial that it was running. */
export class LauncherDied extends Error {
  /** `killed`: from outside, with no error of its own. */
  constructor(
    message: string,
    readonly killed: boolean,
  ) {
    super(message);
  }
}

// Fixed paths keep the host out of prompts and records, and make Aider's order of files repeatable.
const INSIDE = { trial: "/trial", environment: "/aider", scripts: "/patchbench", socket: "/run/patchbench" };

/** Aider calls outside unless told not to, and reads whatever the environment offers. This is all that it gets. */
export const AIDER_ENV = {
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
  HF_HUB_OFFLINE: "1",
  BROWSER: "true",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  PYTHONUTF8: "1",
  PYTHONHASHSEED: "0",
  PYTHONDONTWRITEBYTECODE: "1",
  OPENBLAS_NUM_THREADS: "1",
  COLUMNS: "10000",
  LANG: "C.UTF-8",
  SHELL: "/bin/sh",
};

/** A launcher in its sandbox, with its own way to the proxy. It runs one Aider at a time. */
export class AiderProcess {
  /** The trial's folder on the host, and as Aider sees it. */
  readonly folder: string;
  readonly inside: string;
  /** The interpreter and patchbench's Python files, as Aider sees them. */
  readonly python: string;
  readonly scripts: string;
  port = 0;
  alive = true;
  readonly #root = scratchFolder("slot-");
  #answers: AsyncIterator<string> | undefined;
  #order: (line: string) => void = () => {};
  #end: () => void = () => {};
  #errors = "";
  #trials = 0;
  #killed: Promise<boolean> | undefined;

  private constructor(
    readonly aider: Aider,
    sandbox: Sandbox,
    readonly proxy: RecordingProxy,
  ) {
    const { environment, python } = aider;
    this.folder = join(this.#root, "trial");
    this.inside = sandbox.remapsPaths ? INSIDE.trial : this.folder;
    this.scripts = sandbox.remapsPaths ? INSIDE.scripts : packagePath("src/tools/aider/process");
    this.python = sandbox.remapsPaths && environment ? join(INSIDE.environment, relative(environment, python)) : python;
    for (const name of ["trial", "tmp"]) mkdirSync(join(this.#root, name));
  }

  static async start(aider: Aider, sandbox: Sandbox, warm: boolean): Promise<AiderProcess> {
    const sockets = socketFolder();
    const slot = new AiderProcess(aider, sandbox, await RecordingProxy.listen(join(sockets, "proxy")));
    try {
      await slot.#launch(sandbox, warm, sockets);
      return slot;
    } catch (error) {
      await slot.close();
      throw error;
    }
  }

  /** Leaves nothing of the last trial. The folders themselves stay, since the sandbox holds on to them. */
  empty(): void {
    for (const folder of [this.folder, join(this.#root, "tmp")]) {
      for (const name of readdirSync(folder)) removeFolder(join(folder, name));
    }
    mkdirSync(join(this.folder, "home"));
  }

  /** Runs Aider in `repo/`, with its output in `output.log`. A negative exit code is the signal that ended it. */
  async run(args: string[], env: Record<string, string>): Promise<number> {
    // Finding out what a trial loaded copies much of the launcher's memory, so it is done ever more rarely.
    this.#trials += 1;
    const learn = this.#trials <= 4 || Number.isInteger(Math.sqrt(this.#trials));
    this.#order(
      JSON.stringify({ args, env, cwd: join(this.inside, "repo"), log: join(this.inside, "output.log"), learn }),
    );
    return (await this.#answer()).exit ?? 1;
  }

  /** The text with the host's paths replaced by those of the sandbox. */
  neutral(text: string): string {
    const { environment, folders } = this.aider;
    const places = [
      [this.folder, INSIDE.trial],
      ...(environment ? [[environment, INSIDE.environment]] : []),
      [packagePath("src/tools/aider/process"), INSIDE.scripts],
      ...outsideSystem(folders).map((folder) => [folder, "/python"]),
    ];
    return places.reduce((all, [from = "", to]) => all.split(from).join(to), text);
  }

  async close(): Promise<void> {
    this.alive = false;
    this.#end();
    await this.proxy.close();
  }

  async #launch(sandbox: Sandbox, warm: boolean, sockets: string): Promise<void> {
    const { environment, folders, source } = this.aider;
    const toolchain = await toolchainFor("git");
    const tmp = join(this.#root, "tmp");
    const view = {
      writable: [
        { host: this.folder, inside: INSIDE.trial },
        { host: tmp, inside: "/tmp" },
      ],
      readOnly: [
        ...inPlace(outsideSystem([...folders, ...toolchain.mounts])),
        ...(environment ? [{ host: environment, inside: INSIDE.environment }] : []),
        { host: packagePath("src/tools/aider/process"), inside: INSIDE.scripts },
        { host: sockets, inside: INSIDE.socket },
      ],
      cwd: INSIDE.trial,
      init: true,
    };
    const socket = join(sandbox.remapsPaths ? INSIDE.socket : sockets, "proxy");
    const [file, ...args] = sandbox.wrap(view, [
      this.python,
      join(this.scripts, "launcher.py"),
      warm ? "warm" : "cold",
      socket,
    ]);
    const env = {
      ...AIDER_ENV,
      HOME: join(this.inside, "home"),
      PATH: [join(this.inside, "bin"), toolchain.env.PATH].join(delimiter),
      ...(sandbox.remapsPaths ? {} : { TMPDIR: tmp, PATCHBENCH_FENCE: this.#root }),
      // Packages installed with `pip --user` are found through HOME, which is empty here.
      ...(environment ? {} : { PYTHONPATH: dirname(source) }),
    };
    if (!findProgram("git")) throw new UserError("git is not installed, and every Aider trial needs it. Install git.");
    const child = execa(file, args, {
      cwd: this.folder,
      env,
      extendEnv: false,
      detached: true,
      buffer: false,
      reject: false,
    });
    this.#end = ownGroup(child.pid);
    this.#killed = child.then(
      ({ exitCode, signal }) => signal === "SIGKILL" || signal === "SIGTERM" || exitCode === 137,
    );
    this.#order = (line) => child.stdin.write(`${line}\n`);
    this.#answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    child.stderr.on("data", (chunk) => {
      this.#errors = (this.#errors + chunk).slice(-2000);
    });
    child.once("exit", () => {
      this.alive = false;
      this.#end();
    });
    this.port = (await this.#answer()).port ?? 0;
  }

  async #answer(): Promise<{ port?: number; exit?: number }> {
    const line = await this.#answers?.next().catch(() => undefined);
    if (line && !line.done) return JSON.parse(line.value);
    this.alive = false;
    if (await this.#killed) throw new LauncherDied("Aider's launcher was killed.", true);
    throw new LauncherDied(this.neutral(this.#errors).trim().split("\n").at(-1) || "it printed no reason", false);
  }
}
