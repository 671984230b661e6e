import { createLogUpdate } from "log-update";
import { plainText } from "../base/plain-text.js";
import { VERDICTS, type Verdict, wordsOf } from "../schema/vocabulary.js";
import { note, warn } from "./print.js";

/** Counts by verdict and the time left: one live line on a terminal, and a plain line a trial elsewhere. */
export class Progress {
  readonly #live =
    process.stderr.isTTY && process.env.TERM !== "dumb"
      ? createLogUpdate(process.stderr, { showCursor: true })
      : undefined;
  readonly #counts = new Map<Verdict, number>();
  /** Trials that ended in `error`, which may be run again. */
  readonly #errors = new Set<string>();
  #total = 0;
  #atStart = 0;
  #started = 0;
  #ticker: NodeJS.Timeout | undefined;

  start(total: number, earlier: Iterable<Verdict> = []): void {
    for (const verdict of earlier) this.#count(verdict, 1);
    this.#total = total;
    this.#atStart = this.#done();
    this.#started = Date.now();
    if (this.#live) this.#ticker = setInterval(() => this.#draw(), 250).unref();
  }

  add(id: string, verdict: Verdict, reason: string): void {
    if (this.#errors.delete(id)) this.#count("error", -1);
    if (verdict === "error") this.#errors.add(id);
    this.#count(verdict, 1);
    const line = `[${this.#done()}/${this.#total}] ${verdict.padEnd(12)} ${id}`;
    if (verdict === "error") this.note(`${line}: ${reason}`);
    else if (!this.#live) note(`${line}${this.#timeLeft()}`);
  }

  note = (message: string): void => {
    this.#live?.clear();
    note(message);
  };

  warn = (message: string): void => {
    this.#live?.clear();
    warn(message);
  };

  stop(): void {
    clearInterval(this.#ticker);
    this.#live?.clear();
  }

  #draw(): void {
    const counts = wordsOf(VERDICTS).flatMap((verdict) =>
      this.#counts.get(verdict) ? `${this.#counts.get(verdict)} ${verdict}` : [],
    );
    this.#live?.(plainText([`${this.#done()} of ${this.#total} trials${this.#timeLeft()}`, ...counts].join(" · ")));
  }

  #timeLeft(): string {
    const done = this.#done() - this.#atStart;
    const left = this.#total - this.#done();
    if (done < 2 || left <= 0) return "";
    const secondsEach = (Date.now() - this.#started) / 1000 / done;
    return ` (${spanOf(secondsEach * left)} left)`;
  }

  #count(verdict: Verdict, change: number): void {
    this.#counts.set(verdict, (this.#counts.get(verdict) ?? 0) + change);
  }

  #done(): number {
    return [...this.#counts.values()].reduce((sum, count) => sum + count, 0);
  }
}

export function spanOf(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
