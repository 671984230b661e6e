import type { Call, ModelResponse } from "../model/types.js";
import type { Blobs } from "../schema/blobs.js";
import type { Exchange } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";

/** Answers one trial's calls, in order. It throws an EndpointError when it fails, and NoMoreReplies when it has run out. */
export type TrialSource = (call: Call, signal: AbortSignal, context: RequestContext) => Promise<ModelResponse>;

/** Serves recorded responses byte for byte, then leaves further calls to `rest`. */
export function recordedSource(exchanges: readonly Exchange[], blobs: Blobs, rest: TrialSource): TrialSource {
  const waiting = [...exchanges];
  return async (call, signal, context) => {
    const exchange = waiting.shift();
    if (!exchange) return rest(call, signal, context);
    return { ...responseOf(exchange, blobs), request: blobs.get(exchange.request) };
  };
}

export function responseOf({ request: _, response, ...facts }: Exchange, blobs: Blobs): ModelResponse {
  return { ...facts, body: blobs.get(response) };
}
