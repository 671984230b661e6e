import { z } from "zod";
import type { Model } from "../schema/job.js";
import { providerOf } from "./provider.js";
import { countSchema, type Draft, replyReaders } from "./read-reply.js";
import { bearer, fieldsOf, objectOrEmpty, readChat, withoutNulls } from "./request.js";
import type { Chat, Message, Protocol, Reply, WireResponse } from "./types.js";
import { jsonResponse, linesResponse, piecesOf } from "./write-reply.js";

/** Ollama's own chat API, the only one of its three through which a request can set the context. */
export const ollama: Protocol = {
  name: "ollama",
  chatPath: "/api/chat",
  chatUrl: (base) => `${base}/api/chat`,
  headers: bearer,
  readRequest: (body) => readChat(body, true),
  writeRequest,
  ...replyReaders(add),
  writeReply,
  // litellm takes every error of Ollama's for a lost connection, whatever its status, unless it has these words.
  writeRefusal: (message) => jsonResponse({ error: `Invalid response object from API: ${message}` }, 400),
};

/** litellm renames these for Aider, so the raw arm must too. */
const OPTION_BY_PARAM: Record<string, string> = {
  max_tokens: "num_predict",
  max_completion_tokens: "num_predict",
  frequency_penalty: "repeat_penalty",
};

function writeRequest(model: Model, seed: number, messages: Message[]): Buffer {
  const { name } = providerOf(model.id);
  const { stream = true, format, keep_alive, think, reasoning_effort, options, ...sampling } = fieldsOf(model.params);
  const request = {
    model: name,
    messages,
    stream,
    format,
    keep_alive,
    think: think ?? thinkOf(name, reasoning_effort),
    options: withoutNulls({
      temperature: model.temperature,
      seed,
      num_predict: model.maxTokens,
      num_ctx: model.context,
      ...Object.fromEntries(Object.entries(sampling).map(([key, value]) => [OPTION_BY_PARAM[key] ?? key, value])),
      ...objectOrEmpty(options),
    }),
  };
  return Buffer.from(JSON.stringify(withoutNulls(request)));
}

/** Only gpt-oss takes a level of effort. Other models think or do not. */
function thinkOf(name: string, effort: unknown): string | boolean | undefined {
  if (typeof effort !== "string") return undefined;
  return name.startsWith("gpt-oss") ? effort : ["low", "medium", "high"].includes(effort);
}

const documentSchema = z.object({
  model: z.string().nullish(),
  message: z.object({ content: z.string().nullish(), thinking: z.string().nullish() }).nullish(),
  done: z.boolean(),
  done_reason: z.string().nullish(),
  prompt_eval_count: countSchema,
  eval_count: countSchema,
});

function add(draft: Draft, document: unknown): void {
  const { model, message, done, done_reason, prompt_eval_count, eval_count } = documentSchema.parse(document);
  if (model) draft.servedModel = model;
  draft.text += message?.content ?? "";
  draft.reasoning += message?.thinking ?? "";
  if (!done) return;
  draft.finish = done_reason === "length" ? "length" : "stop";
  draft.tokens = { input: prompt_eval_count ?? null, output: eval_count ?? null };
}

function writeReply(chat: Chat, reply: Reply): WireResponse {
  if (reply.finish === "context") return jsonResponse({ error: "the input length exceeds the context length" }, 400);
  const line = (message: object) => ({
    model: reply.servedModel ?? chat.model,
    created_at: "1970-01-01T00:00:00Z",
    message: { role: "assistant", content: "", ...message },
    done: false,
  });
  const end = withoutNulls({
    done: true,
    done_reason: reply.finish,
    prompt_eval_count: reply.tokens.input,
    eval_count: reply.tokens.output,
  });
  const thinking = reply.reasoning ? { thinking: reply.reasoning } : undefined;
  if (!chat.stream) return jsonResponse({ ...line({ content: reply.text, ...thinking }), ...end });
  return linesResponse([
    ...(thinking ? [line(thinking)] : []),
    ...piecesOf(reply.text).map((content) => line({ content })),
    { ...line({}), ...end },
  ]);
}
