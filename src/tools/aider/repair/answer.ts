import { z } from "zod";
import { EDIT_FORMATS } from "../../../schema/vocabulary.js";
import { decideRepair, OUTCOMES, type Repair } from "./decide.js";
import { repairLine } from "./line.js";

const textsSchema = z.record(z.string(), z.string());

/** What `patchbench_repair/ask.py` sends. */
const questionSchema = z.object({
  reply: z.string(),
  format: z.string(),
  task: z.string(),
  files: textsSchema,
  editable: z.array(z.string()),
  readOnly: z.array(z.string()),
  earlier: z.array(textsSchema),
  unaided: z.object({ outcome: z.enum(OUTCOMES), changes: z.record(z.string(), z.string().nullable()) }),
  tokens: z.number(),
});

type Answer = { leftAlone: string } | { files: Repair["files"]; line: string; question?: string };

/** The decision on one reply, with the words that the user sees. */
export async function answerQuestion(question: unknown): Promise<Answer> {
  const { unaided, tokens, format: asked, ...context } = questionSchema.parse(question);
  const format = EDIT_FORMATS.find((known) => known === asked);
  if (!format) return { leftAlone: `The edit format ${asked} is unknown.` };
  // Aider applies no reply that was cut off, so the hook never sees one.
  const decision = await decideRepair({ ...context, format, cutOff: false }, unaided);
  if ("leftAlone" in decision) return decision;
  return {
    files: decision.files,
    line: repairLine(decision, unaided, tokens),
    question: decision.mayBeExample ? "Aider would not apply the reply's code. Apply it as an edit?" : undefined,
  };
}
