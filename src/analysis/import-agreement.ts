import type { Agreement } from "../schema/imported.js";
import type { TrialRow } from "./rows.js";

/** How far the replay of imported attempts agrees with what Aider's benchmark recorded of them. */
export interface ImportAgreement {
  trials: number;
  firstTryAgree: number;
  agree: number;
  disagreements: ({ id: string } & Agreement)[];
}

/** `undefined` where no trial was imported. */
export function importAgreementOf(rows: readonly TrialRow[]): ImportAgreement | undefined {
  const imported = rows.flatMap(({ id, agreement }) => (agreement ? { id, ...agreement } : []));
  if (imported.length === 0) return undefined;
  return {
    trials: imported.length,
    firstTryAgree: imported.filter((trial) => trial.agreesOnFirstTry).length,
    agree: imported.filter((trial) => trial.agrees).length,
    disagreements: imported.filter((trial) => !trial.agrees),
  };
}
