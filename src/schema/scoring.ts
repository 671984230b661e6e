import { z } from "zod";
import { blockSchema } from "./block.js";
import { outcomeSchema, tallySchema } from "./outcome.js";
import type { Recording } from "./recording.js";
import { blobIdSchema, changesSchema } from "./tree.js";
import { BLAMES, DRIFTS, DROP_REASONS, EFFECTS, ROUND_CAUSES, VERDICTS, wordsOf } from "./vocabulary.js";

export { type Check, type Outcome, passes, type Tally } from "./outcome.js";

const verdictSchema = z.enum(wordsOf(VERDICTS));

const scoredRoundSchema = z.object({
  /** `null` in the raw arm. */
  effect: z.enum(wordsOf(EFFECTS)).nullable(),
  /** Why nothing landed, where that is not one of the blocks' causes. */
  dropReason: z.enum(wordsOf(DROP_REASONS)).optional(),
  /** Those of its blocks and of the reply as a whole. Never empty where an edit was lost. Format 1 has none. */
  causes: z.array(z.enum(wordsOf(ROUND_CAUSES))).optional(),
  /** Set where the round lost an edit. Format 1 has none. */
  blame: z.enum(wordsOf(BLAMES)).optional(),
  drift: z.array(z.enum(wordsOf(DRIFTS))),
  /** For `misapplied`: what was written that was not meant, a sentence each. */
  damage: z.array(z.string()),
  /** Aider wrote what was not meant and reported no failure. */
  silent: z.boolean(),
  blocks: z.array(blockSchema.extend({ landed: z.boolean() })),
  /** Changes to the round's `before`; `null` where the meaning cannot be told. */
  extracted: changesSchema.nullable(),
  /** Set where the extracted code was run. */
  extractedChecks: tallySchema.optional(),
});
export type ScoredRound = z.infer<typeof scoredRoundSchema>;

/** Which extracted code passed, in a `format` trial. */
const rescueSchema = z.object({
  /** One reply's, all the replies' in sequence, an edit at another of its possible places, or an answer out of its wrapping. */
  by: z.enum(["reply", "sequence", "alternative", "unwrapping"]),
  /** Counted from 1. */
  round: z.number().optional(),
  /** Changes to the scenario's starting files. */
  files: changesSchema,
});
export type Rescue = z.infer<typeof rescueSchema>;

/** The judgement of a recording. It can be made again from the run's folder, with no model. */
export const scoringSchema = z.object({
  verdict: verdictSchema,
  firstVerdict: verdictSchema,
  /** Whether the code extracted from the first attempt passes, landed or not; `null` where that cannot be told. */
  firstExtractedPasses: z.boolean().nullable(),
  /** How many rounds the first attempt takes up. The rest are retries. */
  firstRounds: z.number(),
  /** One sentence on why this is the verdict. */
  reason: z.string(),
  /** Of the final files, and of the files after the first attempt. */
  outcome: outcomeSchema,
  firstOutcome: outcomeSchema,
  rounds: z.array(scoredRoundSchema),
  rescue: rescueSchema.optional(),
  /** Entries of the scenario's `outOfScope` that the final files change. */
  outOfScope: z.array(z.string()),
  /** The scenario whose tests were run, which after `rescore --scenarios` is not the recorded one. */
  scenario: blobIdSchema,
  scoredAt: z.string(),
});
export type Scoring = z.infer<typeof scoringSchema>;

/** A trial's latest recording, and the latest scoring of it. */
export interface Trial {
  recording: Recording;
  scoring: Scoring;
}

interface RoundWithCauses {
  blocks: { causes: string[] }[];
  causes?: string[];
  dropReason?: string;
}

/** The causes of a trial's rounds, each once. */
export function causesOf({ rounds }: { rounds: RoundWithCauses[] }): string[] {
  return [...new Set(rounds.flatMap(causesOfRound))];
}

/** A round's causes. For a round stored without them, they are those of its blocks and its reason for a drop. */
export function causesOfRound({ blocks, causes, dropReason }: RoundWithCauses): string[] {
  return causes ?? [...new Set([...blocks.flatMap((block) => block.causes), ...(dropReason ? [dropReason] : [])])];
}
