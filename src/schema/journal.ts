import type { Exchange } from "./recording.js";

/** Keeps a trial's replies as they arrive, so that a trial that is started again need not ask for them twice. */
export interface Journal {
  /** The replies that the trial has already had. */
  earlier: readonly Exchange[];
  add(exchange: Exchange, index: number, cost: number | null): void;
}
