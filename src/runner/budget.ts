/** Why a run ended before its plan did. */
export type Stop = "max-cost" | "max-time";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Decides whether a run may go on. */
export class Budget {
  stopped: Stop | undefined;
  readonly #trials = new Set<AbortController>();
  readonly #timer: NodeJS.Timeout | undefined;
  #fault: { error: unknown } | undefined;

  constructor(
    private readonly limits: { maxCost?: number; maxTime?: number },
    private readonly spent: () => number,
  ) {
    if (limits.maxTime === undefined) return;
    this.#timer = setTimeout(
      () => {
        this.stopped ??= "max-time";
        this.#abortAll();
      },
      Math.min(limits.maxTime * 1000, LONGEST_TIMER_MS),
    ).unref();
  }

  allowsMore(): boolean {
    if (this.limits.maxCost !== undefined && this.spent() >= this.limits.maxCost) this.stopped ??= "max-cost";
    return !this.stopped && !this.#fault;
  }

  /**
   * Runs one trial, which calls `mayAsk` before each request. Gives nothing if the run stopped first. Requests in flight
   * are finished when the money is spent, since they are paid for, and are abandoned when the time is.
   */
  async during<Result>(
    trial: (signal: AbortSignal, mayAsk: () => void) => Promise<Result>,
  ): Promise<Result | undefined> {
    const control = new AbortController();
    this.#trials.add(control);
    try {
      return await trial(control.signal, () => {
        if (!this.allowsMore()) control.abort();
        control.signal.throwIfAborted();
      });
    } catch (error) {
      if (control.signal.aborted) return undefined;
      throw error;
    } finally {
      this.#trials.delete(control);
    }
  }

  /** Ends the run with an error that would fail every trial, such as a full disk. */
  fail(error: unknown): void {
    this.#fault ??= { error };
    this.#abortAll();
  }

  /** Throws the error that ended the run, if one did. */
  close(): void {
    clearTimeout(this.#timer);
    if (this.#fault) throw this.#fault.error;
  }

  #abortAll(): void {
    for (const trial of this.#trials) trial.abort();
  }
}
