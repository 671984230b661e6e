import { z } from "zod";
import type { JsonObject } from "../schema/job.js";
import type { Chat, Message } from "./types.js";

/** Text as the protocols carry it: a string, or a list of parts of which some are text. */
export const contentSchema = z
  .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "")));

const limit = z.number().positive().optional().catch(undefined);

const requestSchema = z.object({
  model: z.string(),
  system: contentSchema,
  messages: z.array(z.object({ role: z.string(), content: contentSchema })),
  stream: z.boolean().nullish(),
  max_tokens: limit,
  max_completion_tokens: limit,
  options: z.object({ num_predict: limit, num_ctx: limit }).nullish(),
});

/** The three protocols' requests differ only in where the system text and the limit stand, and in whether they stream unasked. */
export function readChat(body: Buffer, streamsByDefault: boolean): Chat {
  const request = requestSchema.parse(JSON.parse(body.toString()));
  const messages = request.messages.map(({ role, content }) => ({ role: roleOf(role), content }));
  if (request.system !== "") messages.unshift({ role: "system", content: request.system });
  return {
    model: request.model,
    messages,
    stream: request.stream ?? streamsByDefault,
    maxTokens: request.max_completion_tokens ?? request.max_tokens ?? request.options?.num_predict,
    context: request.options?.num_ctx,
  };
}

/** A model's parameters as request fields. In Aider's settings, `extra_body` holds those that litellm does not know. */
export function fieldsOf(params: JsonObject): JsonObject {
  const { extra_body, extra_headers: _, ...fields } = params;
  return { ...fields, ...objectOrEmpty(extra_body) };
}

export function objectOrEmpty(value: JsonObject[string] | undefined): JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}

/** `null` asks for a field to be left out, as it does in litellm. */
export function withoutNulls(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

export function bearer(key: string | undefined): Record<string, string> {
  return key === undefined ? {} : { authorization: `Bearer ${key}` };
}

function roleOf(role: string): Message["role"] {
  if (role === "system" || role === "developer") return "system";
  return role === "assistant" ? "assistant" : "user";
}
