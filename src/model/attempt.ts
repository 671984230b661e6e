import type { Endpoint } from "./endpoint.js";
import { send } from "./http.js";
import { PROTOCOL_BY_NAME } from "./protocols.js";
import { partialReply } from "./salvage.js";
import type { Chat, RawResponse, Reply, WireRequest } from "./types.js";

export interface Limits {
  /** Milliseconds of silence that end a response once its body has begun. */
  stallMs: number;
  /** Bytes of one response, decompressed. */
  maxBytes: number;
}

export const DEFAULT_LIMITS: Limits = { stallMs: 600_000, maxBytes: 64 * 2 ** 20 };

/** Four times what a token of code holds, so that only a server that ignores the request's limit gets this far. */
const CHARACTERS_PER_TOKEN = 16;
const LEAST_CHARACTERS = 65_536;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Answer extends RawResponse {
  header(name: string): string | undefined;
}

/** Sends a request once and buffers the response, whatever its status. Throws if the connection fails or a time limit passes. */
export async function attempt(
  endpoint: Endpoint,
  request: WireRequest,
  chat: Chat,
  limits: Limits,
  signal: AbortSignal,
): Promise<Answer> {
  const protocol = PROTOCOL_BY_NAME[request.protocol];
  const stop = new AbortController();
  const abort = () => stop.abort(signal.reason);
  const stopAfter = (ms: number, why: string) =>
    setTimeout(() => stop.abort(new Error(why)), Math.min(ms, LONGEST_TIMER_MS));
  const seconds = endpoint.requestTimeout;
  const deadline = seconds ? stopAfter(seconds * 1000, `timed out after ${seconds} s (--request-timeout)`) : undefined;
  let stall: NodeJS.Timeout | undefined;
  signal.throwIfAborted();
  signal.addEventListener("abort", abort);
  try {
    const { status, header, body } = await send(endpoint, protocol, {
      url: protocol.chatUrl(endpoint.base),
      body: request.body,
      headers: request.headers,
      signal: stop.signal,
    });
    const chunks: Buffer[] = [];
    const maxCharacters = Math.max(LEAST_CHARACTERS, (chat.maxTokens ?? Infinity) * CHARACTERS_PER_TOKEN);
    let size = 0;
    let nextCheck = Math.min(maxCharacters, limits.maxBytes);
    for await (const chunk of body) {
      stall = stall?.refresh() ?? stopAfter(limits.stallMs, `the stream stalled for ${limits.stallMs / 1000} s`);
      chunks.push(chunk);
      size += chunk.length;
      if (size <= nextCheck) continue;
      // Reading the stream again each time it has grown by half keeps the work linear.
      nextCheck = Math.min(size * 1.5, limits.maxBytes);
      const reply = partialReply(protocol, Buffer.concat(chunks));
      const full = size > limits.maxBytes;
      if (reply && (full || reply.text.length > maxCharacters)) {
        return { ...protocol.writeReply(chat, cut(reply, maxCharacters)), header };
      }
      if (full) throw new Error(`the response passed ${limits.maxBytes / 2 ** 20} MiB and held no reply`);
    }
    return { status, contentType: header("content-type") ?? "application/json", body: Buffer.concat(chunks), header };
  } catch (error) {
    throw stop.signal.aborted ? stop.signal.reason : error;
  } finally {
    clearTimeout(deadline);
    clearTimeout(stall);
    signal.removeEventListener("abort", abort);
  }
}

/** Half of a surrogate pair at the end would crash Aider. */
function cut(reply: Reply, characters: number): Reply {
  const shorten = (text: string) => text.slice(0, characters).toWellFormed();
  return { ...reply, text: shorten(reply.text), reasoning: shorten(reply.reasoning) };
}
