import { z } from "zod";
import type { Model } from "../schema/job.js";
import { providerOf } from "./provider.js";
import { countSchema, DONE, type Draft, replyReaders } from "./read-reply.js";
import { filtered, Refusal, refusalIn } from "./refusal.js";
import { bearer, contentSchema, fieldsOf, readChat, withoutNulls } from "./request.js";
import type { Chat, Message, Protocol, Reply, WireResponse } from "./types.js";
import { eventsResponse, jsonResponse, piecesOf } from "./write-reply.js";

/** OpenAI's chat completions, which llama.cpp, vLLM, LM Studio, OpenRouter and gateways also speak. */
export const openai: Protocol = {
  name: "openai",
  chatPath: "/v1/chat/completions",
  chatUrl: (base) => `${base}/chat/completions`,
  headers: bearer,
  readRequest: (body) => readChat(body, false),
  writeRequest,
  ...replyReaders(add),
  writeReply,
  writeRefusal,
};

function writeRequest(model: Model, seed: number, messages: Message[]): Buffer {
  const { prefix, name } = providerOf(model.id);
  const fields = fieldsOf(model.params);
  // OpenAI's reasoning models refuse the older name, which is the only one that many other servers know.
  const renamed = "max_completion_tokens" in fields || (prefix === "openai" && /^(o\d|gpt-[5-9])/.test(name));
  const request = {
    model: name,
    messages,
    temperature: model.temperature,
    seed,
    [renamed ? "max_completion_tokens" : "max_tokens"]: model.maxTokens,
    stream: true,
    ...fields,
  };
  const usage = request.stream ? { stream_options: { include_usage: true } } : {};
  return Buffer.from(JSON.stringify(withoutNulls({ ...usage, ...request })));
}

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

/** Ways in which OpenRouter, DeepSeek and vLLM say that the provider, not the model, ended the reply. */
const FAILED = ["error", "insufficient_system_resource", "abort"];

function add(draft: Draft, document: unknown): void {
  if (document === DONE) {
    // Some servers never give a finish reason. With no text either, nothing shows that a model answered.
    if (draft.text !== "") draft.finish ??= "stop";
    return;
  }
  const { model, choices, usage } = documentSchema.parse(document);
  if (model) draft.servedModel = model;
  if (usage?.prompt_tokens !== undefined) {
    // Cached tokens are part of `prompt_tokens`, except at gateways that pass on Anthropic's way of counting.
    const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
    draft.tokens.input = usage.prompt_tokens + (cached > usage.prompt_tokens ? cached : 0);
  }
  draft.tokens.output = usage?.completion_tokens ?? draft.tokens.output;
  if (usage?.cost !== undefined) draft.cost = usage.cost;

  const choice = choices?.find(({ index }) => !index);
  if (!choice) return;
  const reason = choice.finish_reason;
  if (choice.error || FAILED.includes(reason ?? "")) {
    throw refusalIn(choice) ?? new Refusal(`the reply finished with "${reason}"`, 500);
  }
  if (reason === "content_filter") throw filtered();
  const part = choice.delta ?? choice.message;
  draft.text += part?.content || part?.refusal || "";
  draft.reasoning += part?.reasoning_content || part?.reasoning || "";
  if (reason === "length" || reason === "model_length" || reason === "max_tokens") draft.finish = "length";
  else if (reason || (choice.message && !choice.delta)) draft.finish ??= "stop";
}

function writeReply(chat: Chat, reply: Reply): WireResponse {
  if (reply.finish === "context") {
    const message = "This model's maximum context length is exceeded. Please reduce the length of the messages.";
    return writeRefusal(message, "context_length_exceeded");
  }
  const head = { id: "chatcmpl-patchbench", created: 1, model: reply.servedModel ?? chat.model };
  const usage = usageOf(reply);
  const reasoning = reply.reasoning ? { reasoning_content: reply.reasoning } : undefined;
  if (!chat.stream) {
    const message = { role: "assistant", content: reply.text, ...reasoning };
    const choices = [{ index: 0, message, finish_reason: reply.finish }];
    return jsonResponse({ ...head, object: "chat.completion", choices, usage });
  }
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    ...head,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason }],
  });
  return eventsResponse([
    chunk({ role: "assistant", content: "" }),
    ...(reasoning ? [chunk(reasoning)] : []),
    ...piecesOf(reply.text).map((content) => chunk({ content })),
    chunk({}, reply.finish),
    ...(usage ? [{ ...chunk({}), choices: [], usage }] : []),
    DONE,
  ]);
}

function usageOf({ tokens: { input, output }, cost }: Reply): object | undefined {
  if (input === null && output === null && cost === undefined) return undefined;
  const total_tokens = (input ?? 0) + (output ?? 0);
  return withoutNulls({ prompt_tokens: input, completion_tokens: output, total_tokens, cost });
}

function writeRefusal(message: string, code: string | null = null): WireResponse {
  return jsonResponse({ error: { message, type: "invalid_request_error", param: null, code } }, 400);
}
