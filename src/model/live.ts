import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, attempt, DEFAULT_LIMITS, type Limits } from "./attempt.js";
import { LONGEST_WAIT_MS, retryAfterMs, retryDelaysMs } from "./backoff.js";
import type { Endpoint } from "./endpoint.js";
import { faultOf } from "./faults.js";
import { PROTOCOL_BY_NAME } from "./protocols.js";
import { Refusal } from "./refusal.js";
import { usableResponse } from "./salvage.js";
import { withoutSecrets } from "./secrets.js";
import { EndpointError, type ReplySource } from "./types.js";
import { askForUsage, withoutUsage } from "./usage.js";

export interface LiveOptions extends Partial<Limits> {
  retryDelaysMs?: number[];
}

/** Replies from a server. An abort rejects with the signal's reason, and every other failure with an EndpointError. */
export function liveSource(endpoint: Endpoint, options: LiveOptions = {}): ReplySource {
  const delays = options.retryDelaysMs ?? retryDelaysMs();
  const limits = { ...DEFAULT_LIMITS, ...options };
  let refusesUsage = false;

  return async (request, given) => {
    // Many requests may share one signal, and Node warns of a leak at its eleventh listener.
    const signal = AbortSignal.any([given]);
    const protocol = PROTOCOL_BY_NAME[request.protocol];
    const chat = protocol.readRequest(request.body);
    const plain = withoutUsage(request);
    let sent = refusesUsage ? plain : askForUsage(request);
    let retries = 0;
    for (;;) {
      const started = performance.now();
      let answer: Answer | undefined;
      try {
        answer = await attempt(endpoint, sent, chat, limits, signal);
        const { status, contentType, body } = usableResponse(answer, protocol, chat);
        refusesUsage ||= request.protocol === "openai" && chat.stream && sent === plain;
        const ms = Math.round(performance.now() - started);
        return withoutSecrets({ status, contentType, body, ms, retries }, endpoint, protocol, chat);
      } catch (error) {
        signal.throwIfAborted();
        if (sent !== plain && mayRefuseUsage(error)) {
          sent = plain;
          continue;
        }
        const { message, retry, lasting } = faultOf(error, endpoint, chat.model);
        const delay = delays[retries++];
        const asked = answer ? retryAfterMs(answer.header) : 0;
        // OpenRouter's 402 with a wait means too much credit held by requests in flight, which passes.
        if (!retry && !(answer?.status === 402 && asked > 0)) throw new EndpointError(message, lasting);
        if (delay === undefined)
          throw new EndpointError(retries > 1 ? `${message} Tried ${retries} times.` : message, lasting);
        if (asked > LONGEST_WAIT_MS) {
          throw new EndpointError(
            `${message} It asks for a wait of ${Math.ceil(asked / 60_000)} minutes: resume the run then.`,
            true,
          );
        }
        // Trials that failed together must not all return together.
        const wait = Math.max(asked, delay * (1 + Math.random() / 4));
        await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  };
}

/** Not every server names the field that it refuses. */
function mayRefuseUsage(error: unknown): boolean {
  if (!(error instanceof Refusal)) return false;
  if (/stream_options|include_usage/.test(error.message)) return true;
  return [400, 422].includes(error.status) && !/temperature|tokens|model|key/i.test(error.message);
}
