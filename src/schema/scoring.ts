import { z } from "zod";
import { blockSchema } from "./block.js";
import type { Recording } from "./recording.js";
import { blobIdSchema, changesSchema } from "./tree.js";
import { BLAMES, DRIFTS, DROP_REASONS, EFFECTS, ROUND_CAUSES, VERDICTS, wordsOf } from "./vocabulary.js";

const verdictSchema = z.enum(wordsOf(VERDICTS));

/** Words in square brackets at the start of a test's name are its tags: `[edge rule:empty] returns ""`. */
export const checkSchema = z.object({
  name: z.string(),
  tags: z.array(z.string()),
  passed: z.boolean(),
  /** Why it failed. */
  message: z.string().optional(),
});
export type Check = z.infer<typeof checkSchema>;

const tallySchema = z.object({ passed: z.number(), total: z.number() });
export type Tally = z.infer<typeof tallySchema>;

/** How one set of files did. It passes when `checks.passed` equals `checks.total`. */
const outcomeSchema = z.object({
  checks: tallySchema,
  /** The same count for each tag. */
  byTag: z.record(z.string(), tallySchema),
  failed: z.array(checkSchema),
  /** Graded results that the scenario's kind defines. */
  scores: z.record(z.string(), z.number()),
  /** Named lists that the kind defines, such as the bugs that survived. */
  lists: z.record(z.string(), z.array(z.string())),
  /** The test command's output. */
  output: blobIdSchema.optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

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
  /** One reply's, all the replies' in sequence, another match of an ambiguous block, or an answer out of its wrapping. */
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

export function passes(tally: Tally): boolean {
  return tally.total > 0 && tally.passed === tally.total;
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
