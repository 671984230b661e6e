import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { UserError } from "../../../base/errors.js";
import { redactHostPaths } from "../../../base/host-paths.js";
import { ReusedFolder } from "../../../exec/reused-folder.js";
import { findProgram } from "../../../exec/sandbox/programs.js";
import { ownGroup, removeFolder, scratchFolder, socketFolder } from "../../../exec/sandbox/scratch.js";
import { toolchainFor } from "../../../exec/sandbox/toolchain.js";
import type { Sandbox } from "../../../exec/sandbox/types.js";
import type { Layout } from "../../../exec/write-tree.js";
import { Proxy as RecordingProxy } from "../../../model/proxy.js";
import type { Aider } from "../inspect.js";
import { type HostSide, type Surroundings, surroundingsOf } from "./surroundings.js";

/** A launcher (launcher.py) in its sandbox, with its own way to the proxy. It runs one Aider at a time. */
export class AiderProcess {
  /** The trial's folder on the host. */
  readonly trial: ReusedFolder;
  readonly surroundings: Surroundings;
  /** The port of the loopback at which Aider finds the proxy. */
  readonly port: number;
  alive = true;
  readonly #tmp: ReusedFolder;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #answers: AsyncIterator<string>;
  readonly #closed: Promise<unknown>;
  readonly #endGroup: () => void;
  #errorOutput = "";
  #trials = 0;

  static async start(aider: Aider, sandbox: Sandbox, warm: boolean): Promise<AiderProcess> {
    if (!findProgram("git")) throw new UserError("git is not installed, and every Aider trial needs it. Install git.");
    const host = {
      root: scratchFolder("aider-"),
      sockets: socketFolder(),
      toolchain: await toolchainFor("git"),
      port: await freePort(),
    };
    const proxy = await RecordingProxy.listen(join(host.sockets, "proxy"));
    const started = new AiderProcess(aider, proxy, sandbox, host, warm);
    try {
      await started.#nextAnswer();
      return started;
    } catch (error) {
      await started.close();
      throw error;
    }
  }

  private constructor(
    readonly aider: Aider,
    readonly proxy: RecordingProxy,
    sandbox: Sandbox,
    private readonly host: HostSide,
    warm: boolean,
  ) {
    this.port = host.port;
    this.trial = new ReusedFolder(join(host.root, "trial"));
    this.#tmp = new ReusedFolder(join(host.root, "tmp"));
    mkdirSync(this.trial.path);
    mkdirSync(this.#tmp.path);
    this.surroundings = surroundingsOf(aider, sandbox, host);

    const { view, env, python, scripts, sockets } = this.surroundings;
    const launcherArgs = [warm ? "warm" : "cold", join(sockets, "proxy"), String(host.port)];
    const [program, ...args] = sandbox.wrap(view, [python, join(scripts, "launcher.py"), ...launcherArgs]);
    this.#child = spawn(program, args, { cwd: this.trial.path, env, detached: true });
    this.#endGroup = ownGroup(this.#child.pid);
    this.#answers = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.#closed = new Promise((resolve) => this.#child.once("close", resolve));
    this.#child.stderr.on("data", (chunk) => this.#noteError(String(chunk)));
    this.#child.on("error", (error) => this.#noteError(error.message));
    // A launcher that has died takes no order. That shows when its answer is read.
    this.#child.stdin.on("error", () => {});
    this.#child.once("exit", () => {
      this.alive = false;
      this.#endGroup();
    });
  }

  /** Lays out the next trial, and leaves nothing of the last. */
  layOut(layout: Layout): void {
    this.trial.hold(new Map(layout).set("home", { kind: "folder" }));
    this.#tmp.hold(new Map());
  }

  /** Runs Aider in `repo/`, with its output in `output.log`. A negative exit code is the signal that ended it. */
  async run(args: string[], env: Record<string, string>): Promise<number> {
    this.#trials += 1;
    // Finding out what a trial loaded copies much of the launcher's memory, so it is done ever more rarely.
    const learn = this.#trials <= 4 || Number.isInteger(Math.sqrt(this.#trials));
    const { trial } = this.surroundings;
    const order = { args, env, cwd: join(trial, "repo"), log: join(trial, "output.log"), learn };
    this.#child.stdin.write(`${JSON.stringify(order)}\n`);
    return (await this.#nextAnswer()).exit ?? 1;
  }

  /** The text with the host's paths replaced by those that Aider has under bubblewrap. */
  redactHostPaths(text: string): string {
    return redactHostPaths(text, this.surroundings.shownAs);
  }

  async close(): Promise<void> {
    this.alive = false;
    this.#endGroup();
    await this.proxy.close();
    removeFolder(this.host.sockets);
  }

  async #nextAnswer(): Promise<{ exit?: number }> {
    const line = await this.#answers.next().catch(() => undefined);
    if (line && !line.done) return JSON.parse(line.value);
    this.alive = false;
    await this.#closed;
    const { signalCode, exitCode } = this.#child;
    if (signalCode === "SIGKILL" || signalCode === "SIGTERM" || exitCode === 137) {
      throw new LauncherDied("Aider's launcher was killed.", true);
    }
    const lastLine = this.redactHostPaths(this.#errorOutput).trim().split("\n").at(-1);
    throw new LauncherDied(lastLine || "it printed no reason", false);
  }

  #noteError(text: string): void {
    this.#errorOutput = (this.#errorOutput + text).slice(-2000);
  }
}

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

/** A sandbox without a network of its own must be told the launcher's port before it starts. */
async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
