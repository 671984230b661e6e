import { z } from "zod";
import type { Model } from "../schema/job.js";
import { providerOf } from "./provider.js";
import { countSchema, DONE, type Draft, replyReaders } from "./read-reply.js";
import { filtered } from "./refusal.js";
import { fieldsOf, readChat, withoutNulls } from "./request.js";
import type { Chat, Message, Protocol, Reply, WireResponse } from "./types.js";
import { eventsResponse, jsonResponse, piecesOf } from "./write-reply.js";

/** Anthropic's Messages API. */
export const anthropic: Protocol = {
  name: "anthropic",
  chatPath: "/v1/messages",
  chatUrl: (base) => `${base}/v1/messages`,
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key === undefined ? {} : { "x-api-key": key }) }),
  readRequest: (body) => readChat(body, false),
  writeRequest,
  ...replyReaders(add),
  writeReply,
  writeRefusal,
};

/** The API has no seed, and refuses a request that holds one. */
function writeRequest(model: Model, _seed: number, messages: Message[]): Buffer {
  const { seed: _, stop, ...fields } = fieldsOf(model.params);
  const system = messages.filter(({ role }) => role === "system").map(({ content }) => content);
  const request = {
    model: providerOf(model.id).name,
    system: system.length > 0 ? system.join("\n\n") : null,
    messages: messages.filter(({ role }) => role !== "system"),
    temperature: model.temperature,
    max_tokens: model.maxTokens,
    stop_sequences: typeof stop === "string" ? [stop] : stop,
    stream: true,
    ...fields,
  };
  return Buffer.from(JSON.stringify(withoutNulls(request)));
}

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

function add(draft: Draft, document: unknown): void {
  if (document === DONE) return;
  const event = documentSchema.parse(document);
  const { model, content, usage } = event.message ?? event;
  if (model) draft.servedModel = model;
  for (const part of [...(content ?? []), event.content_block, event.delta]) {
    draft.text += part?.text ?? "";
    draft.reasoning += part?.thinking ?? "";
  }
  if (usage) addUsage(draft, usage);

  const reason = event.delta?.stop_reason ?? event.stop_reason;
  if (reason === "refusal") throw filtered();
  if (reason === "max_tokens" || reason === "model_context_window_exceeded") draft.finish = "length";
  else if (reason || event.type === "message_stop" || event.content) draft.finish ??= "stop";
}

/**
 * `input_tokens` leaves out what the cache held. The last event may restate it, with the cache's counts or without,
 * and is the one to trust: Ollama opens with an estimate, made before it cuts the prompt.
 */
function addUsage(draft: Draft, usage: z.infer<typeof usageSchema>): void {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  if (cached > 0) draft.cachedInput = cached;
  if (usage.input_tokens || cached > 0) draft.tokens.input = (usage.input_tokens ?? 0) + (draft.cachedInput ?? 0);
  draft.tokens.output = usage.output_tokens ?? draft.tokens.output;
}

function writeReply(chat: Chat, reply: Reply): WireResponse {
  if (reply.finish === "context") return writeRefusal("prompt is too long: it has more tokens than the maximum");
  const message = { id: "msg_patchbench", type: "message", role: "assistant", model: reply.servedModel ?? chat.model };
  const end = { stop_reason: reply.finish === "length" ? "max_tokens" : "end_turn", stop_sequence: null };
  const input = withoutNulls({ input_tokens: reply.tokens.input });
  const output = withoutNulls({ output_tokens: reply.tokens.output });
  const thinking = reply.reasoning ? [reply.reasoning] : [];
  if (!chat.stream) {
    const content = [
      ...thinking.map((text) => ({ type: "thinking", thinking: text, signature: "" })),
      { type: "text", text: reply.text },
    ];
    return jsonResponse({ ...message, content, ...end, usage: { ...input, ...output } });
  }
  return eventsResponse([
    { type: "message_start", message: { ...message, content: [], stop_reason: null, usage: input } },
    ...thinking.flatMap((text) => blockEvents(0, "thinking", [text])),
    ...blockEvents(thinking.length, "text", piecesOf(reply.text)),
    { type: "message_delta", delta: end, usage: output },
    { type: "message_stop" },
  ]);
}

function blockEvents(index: number, type: "text" | "thinking", pieces: string[]): Record<string, unknown>[] {
  return [
    { type: "content_block_start", index, content_block: { type, [type]: "" } },
    ...pieces.map((piece) => ({ type: "content_block_delta", index, delta: { type: `${type}_delta`, [type]: piece } })),
    { type: "content_block_stop", index },
  ];
}

function writeRefusal(message: string): WireResponse {
  return jsonResponse({ type: "error", error: { type: "invalid_request_error", message } }, 400);
}
