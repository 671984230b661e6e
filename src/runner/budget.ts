/** Why a run ended before its plan did. */
export type Stop = "max-cost" | "max-time";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Decides whether a run may go on. Requests in flight are finished when the money is spent, since they are paid for,
 * and are abandoned when the time is up.
 */
export class Budget {
  stopped: Stop | undefined;
  readonly #underWay = new Set<AbortController>();
  readonly #timer: NodeJS.Timeout | undefined;
  #fault: { error: unknown } | undefined;

  constructor(
    private readonly limits: { maxCost?: number; maxTime?: number },
    private readonly spent: () => number,
  ) {
    if (limits.maxTime === undefined) return;
    const timeIsUp = (): void => {
      this.stopped ??= "max-time";
      this.#abortAll();
    };
    this.#timer = setTimeout(timeIsUp, Math.min(limits.maxTime * 1000, LONGEST_TIMER_MS)).unref();
  }

  allowsMore(): boolean {
    if (this.limits.maxCost !== undefined && this.spent() >= this.limits.maxCost) this.stopped ??= "max-cost";
    return !this.stopped && !this.#fault;
  }

  /** Starts a piece of work, which is aborted if the time runs out or the run fails before `end`. */
  begin(): AbortController {
    const work = new AbortController();
    this.#underWay.add(work);
    return work;
  }

  end(work: AbortController): void {
    this.#underWay.delete(work);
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
    for (const work of this.#underWay) work.abort();
  }
}
