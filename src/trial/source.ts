import type { WireRequest, WireResponse } from "../model/types.js";
import type { Blobs } from "../schema/blobs.js";
import type { Exchange } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";

/** Answers one trial's requests, in order. It throws an EndpointError when it has no reply. */
export type TrialSource = (request: WireRequest, signal: AbortSignal, moment: RequestContext) => Promise<WireResponse>;

/** A source of recorded replies has none for this request. That ends the turn, with the files as they are. */
export class NoMoreReplies extends Error {}

/** Serves recorded responses byte for byte, then leaves further requests to `rest`. */
export function recordedSource(exchanges: readonly Exchange[], blobs: Blobs, rest: TrialSource): TrialSource {
  const waiting = [...exchanges];
  return async (request, signal, moment) => {
    const exchange = waiting.shift();
    if (!exchange) return rest(request, signal, moment);
    const { status, contentType, ms, retries } = exchange;
    return { status, contentType, ms, retries, body: blobs.get(exchange.response) };
  };
}
