import type { JsonObject } from "../../schema/job.js";
import type { ProtocolName } from "../../schema/recording.js";
import { isJsonObject } from "../request.js";

/** Ollama loads a model again whenever the context changes, and Aider asks for another with each prompt. */
const LEAST_OLLAMA_CONTEXT = 32_768;
const OLLAMA_CONTEXT_STEP = 16_384;

export interface Amendments {
  /** Whether the server may be asked to count a stream's tokens. */
  askForUsage: boolean;
  /** Whether the user has set Ollama's context. */
  fixedContext: boolean;
}

/** Every way in which a request differs from Aider's own. It gives the same object where there is none. */
export function amendRequest(body: JsonObject, protocol: ProtocolName | undefined, amendments: Amendments): JsonObject {
  if (protocol === "ollama") return amendForOllama(body, amendments.fixedContext);
  // An OpenAI stream reports its tokens only when asked, and Aider does not ask.
  if (protocol === "openai" && body.stream === true && amendments.askForUsage && !("stream_options" in body)) {
    return { ...body, stream_options: { include_usage: true } };
  }
  return body;
}

function amendForOllama(body: JsonObject, fixedContext: boolean): JsonObject {
  const options = isJsonObject(body.options) ? { ...body.options } : {};
  if (!fixedContext && typeof options.num_ctx === "number") {
    const rounded = Math.ceil(options.num_ctx / OLLAMA_CONTEXT_STEP) * OLLAMA_CONTEXT_STEP;
    options.num_ctx = Math.max(LEAST_OLLAMA_CONTEXT, rounded);
  }
  // Otherwise Ollama drops the start of a long prompt, before or during the reply, and does not say so.
  return { ...body, options, truncate: false, shift: false };
}
