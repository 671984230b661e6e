import { z } from "zod";
import { CAUSES, MATCHES, wordsOf } from "./vocabulary.js";

const causeSchema = z.enum(wordsOf(CAUSES));

/** What shows a cause. */
const evidenceSchema = z.object({
  cause: causeSchema,
  /** One sentence. */
  note: z.string(),
  /** Set where the reply is not at fault. */
  blame: z.literal("aider").optional(),
  /** In the file, both counted from 1. */
  line: z.number().optional(),
  column: z.number().optional(),
  /** The two lines that differ, and the differing characters by name, such as `U+00A0 NO-BREAK SPACE`. */
  file: z.object({ text: z.string(), characters: z.string() }).optional(),
  search: z.object({ text: z.string(), characters: z.string() }).optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const BLOCK_KINDS = ["search-replace", "hunk", "whole-file", "definition", "unread"] as const;

/** One edit in a reply. Its text is left out: reading the reply again gives it. */
export const blockSchema = z.object({
  kind: z.enum(BLOCK_KINDS),
  /** The file that it means, or else the name that it gives; `null` with neither. Not safe to open. */
  path: z.string().nullable(),
  /** `null` for a whole file or a definition. */
  match: z.enum(wordsOf(MATCHES)).nullable(),
  /** For an `ambiguous` match: the first line of each place, counted from 1. */
  matchLines: z.array(z.number()).optional(),
  causes: z.array(causeSchema),
  evidence: z.array(evidenceSchema),
  /** Whether its meaning could be told, and the steps taken to tell it. */
  extracted: z.boolean(),
  steps: z.array(z.string()),
});
export type Block = z.infer<typeof blockSchema>;
