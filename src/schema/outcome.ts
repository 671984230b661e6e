import { z } from "zod";
import { blobIdSchema } from "./tree.js";

/** Words in square brackets at the start of a test's name are its tags: `[edge rule:empty] returns ""`. */
export const checkSchema = z.object({
  name: z.string(),
  tags: z.array(z.string()),
  passed: z.boolean(),
  /** Why it failed. */
  message: z.string().optional(),
});
export type Check = z.infer<typeof checkSchema>;

export const tallySchema = z.object({ passed: z.number(), total: z.number() });
export type Tally = z.infer<typeof tallySchema>;

/** A reply's change that was undone before the tests ran: to what runs the tests (`harness`), or to a `test`. */
const setAsideSchema = z.object({ path: z.string(), kind: z.enum(["harness", "test"]) });
export type SetAside = z.infer<typeof setAsideSchema>;

/** How one set of files did. It passes when `checks.passed` equals `checks.total`. */
export const outcomeSchema = z.object({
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
  setAside: z.array(setAsideSchema).optional(),
  /** Tests that both passed and failed on the same code, and were not held against the model. */
  flaky: z.array(z.string()).optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export function passes(tally: Tally): boolean {
  return tally.total > 0 && tally.passed === tally.total;
}
