import type { Chat, EncodedReply, Reply } from "../types.js";
import { DONE, documentsOf, isEventStream } from "./documents.js";
import { readReply } from "./read-reply.js";

/** The response that a server of OpenAI's protocol would send for this reply. Every reply that patchbench writes has this form. */
export function writeReply(chat: Pick<Chat, "model" | "stream">, reply: Reply): EncodedReply {
  if (reply.finish === "context") {
    return writeRefusal("This model's maximum context length is exceeded.", "context_length_exceeded");
  }
  const head = { id: "chatcmpl-patchbench", created: 1, model: reply.servedModel ?? chat.model };
  const usage = usageOf(reply);
  const reasoning = reply.reasoning ? { reasoning_content: reply.reasoning } : undefined;
  if (!chat.stream) {
    const message = { role: "assistant", content: reply.text, ...reasoning };
    const choices = [{ index: 0, message, finish_reason: reply.finish }];
    return encoded(200, "application/json", jsonLine({ ...head, object: "chat.completion", choices, usage }));
  }
  const chunk = (delta: object, finish: string | null = null): object => ({
    ...head,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason: finish }],
  });
  // Each chunk costs Aider time, so the text is sent as one.
  const chunks = [chunk({ role: "assistant", content: "" })];
  if (reasoning) chunks.push(chunk(reasoning));
  if (reply.text !== "") chunks.push(chunk({ content: reply.text }));
  chunks.push(chunk({}, reply.finish));
  if (usage) chunks.push({ ...chunk({}), choices: [], usage });
  const events = [...chunks.map(jsonLine), DONE].map((data) => `data: ${data}\n\n`);
  return encoded(200, "text/event-stream", events.join(""));
}

/** A refusal after which Aider stops. Most others make it try again for over a minute. */
export function writeRefusal(message: string, code: string | null = null): EncodedReply {
  const error = { message, type: "invalid_request_error", param: null, code };
  return encoded(400, "application/json", jsonLine({ error }));
}

/**
 * The response as Aider can read it, which nearly always is the same bytes. From a server that ignores `stream`, it
 * would read an empty reply, and right code would seem lost to the format.
 */
export function inShapeAskedFor(chat: Pick<Chat, "model" | "stream">, response: EncodedReply): EncodedReply {
  const { protocol, body } = response;
  const fits =
    protocol === "ollama" ? chat.stream || documentsOf(body).length === 1 : isEventStream(body) === chat.stream;
  // Mistral sends content as a list of parts, which litellm's reader for OpenAI's protocol does not take.
  const hasParts = protocol === "openai" && /"content":\s*\[\s*\{\s*"type"/.test(body.toString());
  return fits && !hasParts ? response : writeReply(chat, readReply(response));
}

function usageOf({ tokens: { input, output }, cost }: Reply): object | undefined {
  if (input === null && output === null && cost === undefined) return undefined;
  return {
    prompt_tokens: input ?? undefined,
    completion_tokens: output ?? undefined,
    total_tokens: (input ?? 0) + (output ?? 0),
    cost,
  };
}

/** litellm splits a stream as Python splits lines, which is also at three characters that JSON leaves bare. */
function jsonLine(document: unknown): string {
  return JSON.stringify(document).replace(
    /[\u0085\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function encoded(status: number, contentType: string, text: string): EncodedReply {
  return { protocol: "openai", status, contentType, body: Buffer.from(text) };
}
