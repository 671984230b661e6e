import { z } from "zod";
import { countSchema, DONE, type PartialReply } from "./documents.js";
import { finishOf } from "./ending.js";

const partSchema = z.object({
  text: z.string().nullish(),
  thinking: z.string().nullish(),
  stop_reason: z.string().nullish(),
});

const usageSchema = z.object({
  input_tokens: countSchema,
  cache_creation_input_tokens: countSchema,
  cache_read_input_tokens: countSchema,
  output_tokens: countSchema,
});

const messageSchema = z.object({
  model: z.string().nullish(),
  content: z.array(partSchema).nullish(),
  stop_reason: z.string().nullish(),
  usage: usageSchema.nullish(),
});

/** A whole message, or any event of a stream. Events of types yet unknown add nothing, as the API asks. */
const documentSchema = messageSchema.extend({
  type: z.string().optional(),
  message: messageSchema.optional(),
  content_block: partSchema.optional(),
  delta: partSchema.optional(),
});

/** Adds one document of Anthropic's Messages API to the reply. */
export function readAnthropic(reply: PartialReply, document: unknown): void {
  if (document === DONE) return;
  const event = documentSchema.parse(document);
  const { model, content, usage } = event.message ?? event;
  if (model) reply.servedModel = model;
  for (const part of [...(content ?? []), event.content_block, event.delta]) {
    reply.text += part?.text ?? "";
    reply.reasoning += part?.thinking ?? "";
  }
  if (usage) addUsage(reply, usage);

  const reason = event.delta?.stop_reason ?? event.stop_reason;
  if (reason && finishOf(reason) === "length") reply.finish = "length";
  else if (reason || event.type === "message_stop" || event.content) reply.finish ??= "stop";
}

/**
 * `input_tokens` leaves out what the cache held. The last event may restate it, with the cache's counts or without,
 * and is the one to trust: Ollama opens with an estimate, made before it cuts the prompt.
 */
function addUsage(reply: PartialReply, usage: z.infer<typeof usageSchema>): void {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  if (cached > 0) reply.cachedInput = cached;
  if (usage.input_tokens || cached > 0) reply.tokens.input = (usage.input_tokens ?? 0) + (reply.cachedInput ?? 0);
  reply.tokens.output = usage.output_tokens ?? reply.tokens.output;
}
