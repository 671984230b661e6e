import { z } from "zod";
import { countSchema, type PartialReply } from "./documents.js";

const documentSchema = z.object({
  model: z.string().nullish(),
  message: z.object({ content: z.string().nullish(), thinking: z.string().nullish() }).nullish(),
  response: z.string().nullish(),
  thinking: z.string().nullish(),
  done: z.boolean(),
  done_reason: z.string().nullish(),
  prompt_eval_count: countSchema,
  eval_count: countSchema,
});

/** Adds one line of Ollama's `/api/chat` or `/api/generate` to the reply. */
export function readOllama(reply: PartialReply, document: unknown): void {
  const line = documentSchema.parse(document);
  if (line.model) reply.servedModel = line.model;
  reply.text += line.message?.content ?? line.response ?? "";
  reply.reasoning += line.message?.thinking ?? line.thinking ?? "";
  if (!line.done) return;
  reply.finish = line.done_reason === "length" ? "length" : "stop";
  reply.tokens = { input: line.prompt_eval_count ?? null, output: line.eval_count ?? null };
}
