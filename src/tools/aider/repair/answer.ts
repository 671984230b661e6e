import { z } from "zod";
import { count, plainText } from "../../../base/plain-text.js";
import { EDIT_FORMATS } from "../../../schema/vocabulary.js";
import { decideRepair, OUTCOMES, type Repair, type Unaided } from "./decide.js";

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
  /** Those of the request. A retry would send them all again. */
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
    line: plainText(repairLine(decision, unaided, tokens)),
    question: decision.mayBeExample ? "Aider would not apply the reply's code. Apply it as an edit?" : undefined,
  };
}

function repairLine({ paths, causes, leftOut }: Repair, unaided: Unaided, tokens: number): string {
  const skipped = leftOut > 0 ? ` It left out ${count(leftOut, "block")} for files that may not be edited.` : "";
  return `patchbench repaired the edit to ${paths.join(", ")} (${causes.join(", ")}), ${gain(unaided, tokens)}.${skipped}`;
}

function gain({ outcome, changes }: Unaided, tokens: number): string {
  if (outcome === "rejected")
    return tokens > 0 ? `sparing a retry of about ${tokens.toLocaleString("en-US")} tokens` : "sparing a retry";
  return Object.keys(changes).length > 0 ? "which Aider would have written wrongly" : "which Aider would have dropped";
}
