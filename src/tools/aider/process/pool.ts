import { UserError } from "../../../base/errors.js";
import type { Sandbox } from "../../../exec/sandbox/types.js";
import type { Aider } from "../inspect.js";
import { AiderProcess, LauncherDied } from "./aider-process.js";

/** Keeps launchers loaded between trials. It starts one whenever none is free, so the caller sets how many there are. */
export class AiderPool {
  readonly #free: AiderProcess[] = [];
  readonly #all = new Set<AiderProcess>();

  constructor(
    readonly aider: Aider,
    private readonly sandbox: Sandbox,
    private warm: boolean,
    private readonly warn: (message: string) => void,
  ) {}

  /** Lends a launcher to `work`. */
  async use<Result>(work: (launcher: AiderProcess) => Promise<Result>): Promise<Result> {
    const launcher = this.#free.pop() ?? (await this.#start());
    try {
      return await work(launcher);
    } finally {
      if (launcher.alive) this.#free.push(launcher);
      else if (this.#all.delete(launcher)) await launcher.close();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#all].map((launcher) => launcher.close()));
  }

  async #start(): Promise<AiderProcess> {
    const { warm } = this;
    try {
      const launcher = await AiderProcess.start(this.aider, this.sandbox, warm);
      this.#all.add(launcher);
      return launcher;
    } catch (error) {
      if (!(error instanceof LauncherDied) || error.killed) throw error;
      if (!warm) throw new UserError(`Aider's Python does not start: ${error.message}`);
      // Another launcher may have failed, and warned, meanwhile.
      if (this.warm) {
        this.warn(`Aider cannot be kept loaded (${error.message}). Each trial starts a new process, as with --cold.`);
      }
      this.warm = false;
      return this.#start();
    }
  }
}
