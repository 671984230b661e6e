import { z } from "zod";
import type { Finish, Tokens } from "../../schema/recording.js";
import { documentsOf, isEventStream } from "./documents.js";
import { finishOf } from "./ending.js";
import { BROKE_OFF } from "./read-reply.js";
import { filtered, type Refusal, refusalIn } from "./refusal.js";

// litellm reads the text of a reply in any protocol that has no reader here. This file reads what it gets wrong.

/** The fields in which Gemini, the Responses API, Bedrock and Cohere say why a reply ended. */
const ENDING =
  /"(?:finish_?reason|stop_?reason|blockReason)"\s*:\s*"(\w+)"|"incomplete_details"\s*:\s*\{\s*"reason"\s*:\s*"(\w+)"/gi;

const LAST_EVENT = /"type"\s*:\s*"response\.completed"|^data: ?\[DONE\]/m;

const usageSchema = z.object({ usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }) });

/**
 * How a response ended, where it says. litellm reports `stop` for a stream that broke off, and for several of these
 * endings. A reply's own text cannot match, since JSON escapes its quotes.
 */
export function endingOf(body: Buffer): Finish | undefined {
  const refusal = refusalAmong(body);
  if (refusal?.isAboutContext) return "context";
  if (refusal) throw refusal;
  const last = [...body.toString().matchAll(ENDING)].at(-1);
  const reason = last?.[1] ?? last?.[2];
  if (reason === undefined) {
    if (!isEventStream(body)) return undefined;
    if (LAST_EVENT.test(body.toString())) return "stop";
    throw new Error(BROKE_OFF);
  }
  if (last?.[0].includes("blockReason")) throw filtered();
  return finishOf(reason);
}

/** The counts in a stream of the Responses API. litellm puts an estimate in their place, which lacks the reasoning. */
export function streamedTokens(body: Buffer): Tokens | undefined {
  const usage = readableDocuments(body)
    .map((document) => usageSchema.safeParse(nested(document)).data?.usage)
    .findLast(Boolean);
  return usage && { input: usage.input_tokens, output: usage.output_tokens };
}

function refusalAmong(body: Buffer): Refusal | undefined {
  const documents = readableDocuments(body);
  return [...documents, ...documents.map(nested)].map(refusalIn).find((refusal) => refusal !== undefined);
}

/** An event of the Responses API holds the response, with its counts and its error, one level down. */
function nested(document: unknown): unknown {
  return (document as { response?: unknown } | null)?.response;
}

function readableDocuments(body: Buffer): unknown[] {
  try {
    return documentsOf(body);
  } catch {
    // Bedrock's streams are binary.
    return [];
  }
}
