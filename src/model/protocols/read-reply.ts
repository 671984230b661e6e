import { z } from "zod";
import type { ProtocolName } from "../../schema/recording.js";
import type { EncodedReply, Reply } from "../types.js";
import { readAnthropic } from "./anthropic.js";
import { documentsOf, type PartialReply } from "./documents.js";
import { readOllama } from "./ollama.js";
import { readOpenAi } from "./openai.js";
import { Refusal, refusalIn, refusalOf } from "./refusal.js";

/**
 * The protocols whose responses are stored byte for byte. They have readers here because litellm cannot judge them:
 * it calls a stream that broke off complete, and makes up token counts.
 */
const READERS: Record<ProtocolName, (reply: PartialReply, document: unknown) => void> = {
  openai: readOpenAi,
  ollama: readOllama,
  anthropic: readAnthropic,
};

export const BROKE_OFF = "the response ended before the reply did";

/** Throws if the response is not a complete reply. A refusal of a long prompt is a reply that finishes `context`. */
export function readReply({ protocol, status, body }: EncodedReply): Reply {
  try {
    if (status < 200 || status > 299) throw refusalOf(status, body);
    const { finish, ...reply } = readDocuments(protocol, body);
    if (finish === undefined) throw new Error(BROKE_OFF);
    return { ...reply, finish };
  } catch (error) {
    if (error instanceof Refusal && error.isAboutContext) return { ...emptyReply(), finish: "context" };
    // Their messages quote a piece of the body, which may be a piece of a key.
    if (error instanceof SyntaxError) throw new Error("the response is not well-formed JSON");
    if (error instanceof z.ZodError) throw new Error("the response is JSON, but no reply in this protocol");
    throw error;
  }
}

/** What an unfinished stream has said, as a reply that finishes `length`. Nothing, if it is unreadable or empty. */
export function readUnfinished(protocol: ProtocolName, body: Buffer): Reply | undefined {
  try {
    const reply = readDocuments(protocol, withoutTornLine(body));
    return reply.text || reply.reasoning ? { ...reply, finish: "length" } : undefined;
  } catch {
    return undefined;
  }
}

export function withoutTornLine(body: Buffer): Buffer {
  return body.subarray(0, body.lastIndexOf("\n") + 1 || body.length);
}

export function emptyReply(): Omit<Reply, "finish"> {
  return { text: "", reasoning: "", tokens: { input: null, output: null } };
}

function readDocuments(protocol: ProtocolName, body: Buffer): PartialReply {
  const partial: PartialReply = emptyReply();
  for (const document of documentsOf(body)) {
    const refusal = refusalIn(document);
    if (refusal) throw refusal;
    READERS[protocol](partial, document);
  }
  const { cachedInput: _, ...reply } = partial;
  return reply;
}
