import { availableParallelism } from "node:os";
import PQueue from "p-queue";

const SLOW_MILLISECONDS = 5000;
const MOST_SLOW_COMMANDS = 4;

/**
 * Runs one command for each processor at a time. A command that turns out slow, as the tests of an endless loop do,
 * stops counting against that limit, so that the quick ones go on beside it.
 */
export class CommandQueue {
  readonly #queue: PQueue;
  #slowCommands = 0;

  constructor(
    private readonly places = availableParallelism(),
    private readonly slowAfter = SLOW_MILLISECONDS,
  ) {
    this.#queue = new PQueue({ concurrency: places });
  }

  add<Result>(command: () => Promise<Result>): Promise<Result> {
    return this.#queue.add(async () => {
      let isSlow = false;
      const timer = setTimeout(() => {
        isSlow = true;
        this.#countSlow(1);
      }, this.slowAfter);
      try {
        return await command();
      } finally {
        clearTimeout(timer);
        if (isSlow) this.#countSlow(-1);
      }
    });
  }

  #countSlow(change: number): void {
    this.#slowCommands += change;
    this.#queue.concurrency = this.places + Math.min(this.#slowCommands, MOST_SLOW_COMMANDS);
  }
}
