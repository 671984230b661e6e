import type { Blame } from "../schema/vocabulary.js";
import { groupBy } from "./grouping.js";
import type { TrialRow } from "./rows.js";

/** What some trials lost. Every figure counts trials. */
export interface Losses {
  /** Right code lost by the first reply, and right code that the final files still lack. */
  beforeRetries: ByBlame;
  afterRetries: ByBlame;
  /** The first reply's right code was lost, and a retry passed. */
  wonBack: number;
  /** Aider wrote what was not meant, and reported no failure. */
  silentMisapplies: number;
  /** Those that cost most right code first. */
  causes: CauseCount[];
}

/** `unknown` are trials whose scoring does not say whose fault it was. */
export type ByBlame = Record<"trials" | Blame | "unknown", number>;

export interface CauseCount {
  name: string;
  /** All that lost an edit by it, and of those, the ones whose right code stayed lost or was won back. */
  trials: number;
  afterRetries: number;
  wonBack: number;
}

export function lossesOf(rows: readonly TrialRow[]): Losses {
  const causes = [...groupBy(rows, (row) => row.loss?.causes ?? [])].map(([name, having]) => ({
    name,
    trials: having.length,
    afterRetries: having.filter(lostAfterRetries).length,
    wonBack: having.filter(wonBack).length,
  }));
  return {
    beforeRetries: byBlame(rows.filter(lostBeforeRetries)),
    afterRetries: byBlame(rows.filter(lostAfterRetries)),
    wonBack: rows.filter(wonBack).length,
    silentMisapplies: rows.filter(silentlyMisapplied).length,
    causes: causes.sort(byCost),
  };
}

export function lostBeforeRetries(row: TrialRow): boolean {
  return row.firstVerdict === "format";
}

export function lostAfterRetries(row: TrialRow): boolean {
  return row.verdict === "format";
}

export function wonBack(row: TrialRow): boolean {
  return lostBeforeRetries(row) && row.verdict === "pass";
}

export function silentlyMisapplied(row: TrialRow): boolean {
  return row.rounds.some((round) => round.silent);
}

function byBlame(rows: readonly TrialRow[]): ByBlame {
  const counts = { trials: rows.length, aider: 0, model: 0, unknown: 0 };
  for (const row of rows) counts[row.loss?.blame ?? "unknown"]++;
  return counts;
}

function byCost(a: CauseCount, b: CauseCount): number {
  return b.afterRetries - a.afterRetries || b.wonBack - a.wonBack || b.trials - a.trials || (a.name < b.name ? -1 : 1);
}
