import { z } from "zod";
import { contentSchema } from "../request.js";
import { countSchema, DONE, type PartialReply } from "./documents.js";
import { finishOf } from "./ending.js";
import { refusalIn } from "./refusal.js";

const messageSchema = z.object({
  content: contentSchema,
  refusal: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish().catch(undefined),
});

const usageSchema = z
  .object({
    prompt_tokens: countSchema,
    prompt_tokens_details: z.object({ cached_tokens: countSchema }).nullish(),
    completion_tokens: countSchema,
    cost: countSchema,
  })
  .nullish();

const documentSchema = z.object({
  model: z.string().nullish(),
  choices: z
    .array(
      z.object({
        index: z.number().nullish(),
        delta: messageSchema.nullish(),
        message: messageSchema.nullish(),
        finish_reason: z.string().nullish(),
        error: z.unknown().optional(),
      }),
    )
    .nullish(),
  usage: usageSchema,
});

/** Adds one document of OpenAI's chat completions, which most servers speak, to the reply. */
export function readOpenAi(reply: PartialReply, document: unknown): void {
  if (document === DONE) {
    // Some servers never give a finish reason. With no text either, nothing shows that a model answered.
    if (reply.text !== "") reply.finish ??= "stop";
    return;
  }
  const { model, choices, usage } = documentSchema.parse(document);
  if (model) reply.servedModel = model;
  if (usage?.prompt_tokens !== undefined) {
    // Cached tokens are part of `prompt_tokens`, except at gateways that pass on Anthropic's way of counting.
    const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
    reply.tokens.input = usage.prompt_tokens + (cached > usage.prompt_tokens ? cached : 0);
  }
  reply.tokens.output = usage?.completion_tokens ?? reply.tokens.output;
  if (usage?.cost !== undefined) reply.cost = usage.cost;

  const choice = choices?.find(({ index }) => !index);
  if (!choice) return;
  const refusal = refusalIn(choice);
  if (refusal) throw refusal;
  const finish = choice.finish_reason && finishOf(choice.finish_reason);
  const part = choice.delta ?? choice.message;
  reply.text += part?.content || part?.refusal || "";
  reply.reasoning += part?.reasoning_content || part?.reasoning || "";
  if (finish === "length") reply.finish = "length";
  else if (finish || (choice.message && !choice.delta)) reply.finish ??= "stop";
}
