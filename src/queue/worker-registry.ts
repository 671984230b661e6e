import type { Logger } from "../base/logger.js";
import { shellWord } from "../base/plain-text.js";
import type { WorkerStatus } from "./messages.js";

const SILENT_MS = 15_000;
/** Workers look for new runs every second. */
const GRACE_MS = 4000;

/** The workers that a coordinator hears from. It tells the user who is there, and what nobody takes. */
export class WorkerRegistry {
  readonly #latest = new Map<string, { status: WorkerStatus; at: number }>();
  readonly #lastServed = new Map<string, number>();

  constructor(
    private readonly address: string,
    private readonly logger: Logger,
  ) {}

  update(status: WorkerStatus): void {
    const { worker, refusal, models } = status;
    if (refusal) this.logger.warn(`The worker ${worker} is refused. ${refusal}`);
    else if (models.length > 0 && !this.#latest.has(worker))
      this.logger.note(`The worker ${worker} takes ${models.map(({ name }) => name).join(", ")}.`);
    for (const { problem } of models) if (problem) this.handedBack(worker, problem);
    this.#latest.set(worker, { status, at: performance.now() });
  }

  handedBack(worker: string, problem: string): void {
    this.logger.warn(`The worker ${worker} leaves trials to others: ${problem}`);
  }

  /** Those that can take the model's trials now. */
  serving(model: string): { worker: string; lanes: number }[] {
    return [...this.#latest.values()].flatMap(({ status: { worker, models }, at }) => {
      const entry = models.find(({ name }) => name === model);
      return entry && !entry.problem && performance.now() - at < SILENT_MS ? [{ worker, lanes: entry.lanes }] : [];
    });
  }

  /** Warns of those of these models that nobody has taken for a while. */
  warnOfUnserved(models: string[]): void {
    const now = performance.now();
    for (const model of models)
      if (!this.#lastServed.has(model) || this.serving(model).length > 0) this.#lastServed.set(model, now);
    const unserved = models.filter((model) => now - (this.#lastServed.get(model) ?? now) > GRACE_MS);
    if (unserved.length === 0) return;
    this.logger.warn(
      `No worker takes ${unserved.join(", ")}. The run waits for one:\n  patchbench worker --queue ${shellWord(this.address)} -m ${shellWord(unserved.join(","))}`,
    );
  }
}
