import { z } from "zod";

/** What Aider's own benchmark recorded of an attempt that `patchbench import` made a trial of. */
export const importedSchema = z.object({
  /** The attempt's folder, from the folder that was imported. */
  source: z.string(),
  /** Whether the tests passed after each try. It ends at the first pass. */
  outcomes: z.array(z.boolean()).min(1),
  /** The commit of Aider that the benchmark ran. */
  aiderCommit: z.string().optional(),
});
export type Imported = z.infer<typeof importedSchema>;

/** The try in which the tests first passed, counted from 1, then and now. `null` where they never did. */
export interface Agreement {
  source: string;
  recorded: number | null;
  replayed: number | null;
  agreesOnFirstTry: boolean;
  agrees: boolean;
}

interface ImportedTrial {
  recording: { imported?: Imported; rounds: readonly { try: number }[] };
  scoring: { verdict: string };
}

/** Compares a trial with its recorded outcome. `undefined` for a trial that was not imported, or that ended in error. */
export function agreementOf({ recording, scoring }: ImportedTrial): Agreement | undefined {
  const { imported, rounds } = recording;
  if (!imported || scoring.verdict === "error") return undefined;
  const recorded = imported.outcomes.includes(true) ? imported.outcomes.indexOf(true) + 1 : null;
  const replayed = scoring.verdict === "pass" ? (rounds.at(-1)?.try ?? 1) : null;
  return {
    source: imported.source,
    recorded,
    replayed,
    agreesOnFirstTry: (recorded === 1) === (replayed === 1),
    agrees: recorded === replayed,
  };
}
