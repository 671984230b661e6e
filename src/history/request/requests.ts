import { setImmediate } from "node:timers/promises";
import type { Gap, LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import type { Log } from "../../tools/aider/logs/open.js";

/** One message of the user's, as the replies that it led to: the first, and each that Aider asked for after it. */
export type Request = [LoggedReply, ...LoggedReply[]];

/** Aider stops at four. The limit keeps memory bounded on a log that has lost its user's lines. */
const MOST_REPLIES = 50;
const REQUESTS_BETWEEN_PAUSES = 50;

/** The requests in a log, in order. */
export async function* requestsIn(log: Log, onGap?: (gap: Gap) => void): AsyncGenerator<Request> {
  let request: Request | undefined;
  let count = 0;
  for (const reply of log.replies(onGap)) {
    if (request && reply.isReflection && request.length < MOST_REPLIES) {
      request.push(reply);
      continue;
    }
    if (request) yield request;
    request = [reply];
    count += 1;
    // Reading never waits, so Ctrl-C would go unheard.
    if (count % REQUESTS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  if (request) yield request;
}
