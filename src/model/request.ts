import { z } from "zod";
import type { JsonObject } from "../schema/job.js";
import type { Call, Chat, Message } from "./types.js";

/** Text as the protocols carry it: a string, or a list of parts of which some are text. */
export const contentSchema = z
  .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "")));

const contextSchema = z.number().positive().optional().catch(undefined);

const requestSchema = z.object({
  model: z.string().default(""),
  system: contentSchema,
  messages: z.array(z.object({ role: z.string(), content: contentSchema })),
  stream: z.boolean().nullish(),
  options: z.object({ num_ctx: contextSchema }).nullish(),
});

/** Reads a call, or a request in any protocol that has `messages`. Every stored request is one of the two. */
export function readRequest(body: Buffer | Call): Chat {
  const request = requestSchema.parse(Buffer.isBuffer(body) ? JSON.parse(body.toString()) : body);
  const messages = request.messages.map(({ role, content }) => ({ role: roleOf(role), content }));
  if (request.system !== "") messages.unshift({ role: "system", content: request.system });
  return { model: request.model, messages, stream: request.stream ?? false, context: request.options?.num_ctx };
}

/** Whether the call ends in the model's own words, for it to go on from. */
export function isContinuation(call: Call): boolean {
  return call.messages.at(-1)?.role === "assistant";
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function roleOf(role: string): Message["role"] {
  if (role === "system" || role === "developer") return "system";
  return role === "assistant" ? "assistant" : "user";
}
