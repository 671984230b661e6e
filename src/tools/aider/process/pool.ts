import { UserError } from "../../../base/errors.js";
import type { Sandbox } from "../../../exec/sandbox/sandbox.js";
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

  async use<Result>(work: (slot: AiderProcess) => Promise<Result>): Promise<Result> {
    const slot = this.#free.pop() ?? (await this.#start());
    try {
      slot.empty();
      return await work(slot);
    } finally {
      if (slot.alive) this.#free.push(slot);
      else if (this.#all.delete(slot)) await slot.close();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#all].map((slot) => slot.close()));
  }

  async #start(): Promise<AiderProcess> {
    const { warm } = this;
    try {
      const slot = await AiderProcess.start(this.aider, this.sandbox, warm);
      this.#all.add(slot);
      return slot;
    } catch (error) {
      if (!(error instanceof LauncherDied) || error.killed) throw error;
      if (!warm) throw new UserError(`Aider's Python does not start: ${error.message}`);
      if (this.warm)
        this.warn(`Aider cannot be kept loaded (${error.message}). Each trial starts a new process, as with --cold.`);
      this.warm = false;
      return this.#start();
    }
  }
}
