import { PROTOCOL_BY_NAME } from "../model/protocols.js";
import { EndpointError, type WireRequest, type WireResponse } from "../model/types.js";
import type { Blobs } from "../schema/blobs.js";
import type { Exchange, Recording } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";
import { NoMoreReplies, type TrialSource } from "../trial/source.js";
import { textSource } from "../trial/text-source.js";

/** A reply that takes the place of the recorded round with this index. */
export interface Swap {
  index: number;
  text: string;
}

/** The replay has come to where the recorded trial ended in an error. */
export const BROKE_OFF = "The recording ends here.";

export type Place = Pick<RequestContext, "try" | "step">;

export interface RecordedReplies {
  source: TrialSource;
  /** For each round of the replay, the index of the recorded round that it was served. */
  served: number[];
  /** Where a reply was asked for that the recording does not have. */
  missing: Place[];
}

/**
 * Serves each try and step its own replies. Served in one queue, a retry that another Aider does not need would
 * become the answer to the next step.
 */
export function recordedReplies({ job, rounds, error }: Recording, blobs: Blobs, swap?: Swap): RecordedReplies {
  const served: number[] = [];
  const missing: Place[] = [];
  let latest: RequestContext | undefined;
  let continuations = 0;
  const source: TrialSource = async (request, signal, moment) => {
    // A continuation comes with the very moment of its round.
    continuations = moment === latest ? continuations + 1 : 0;
    latest = moment;
    const round = rounds.filter((each) => compare(each, moment) === 0)[moment.round];
    const index = round?.role === moment.role ? rounds.indexOf(round) : -1;
    const exchange = rounds[index]?.exchanges[continuations];
    if (exchange) {
      if (continuations === 0) served.push(index);
      if (index === swap?.index) return textSource(() => swap.text)(request, signal, moment);
      return responseTo(request, exchange, blobs);
    }
    const last = rounds.at(-1);
    const brokeOffHere = error !== undefined && (!last || compare(moment, last) >= 0);
    // Where the raw arm has no continuation, the server refused to give one.
    const asRecorded = brokeOffHere ? error.source === "endpoint" : continuations > 0 && job.arm.tool === "raw";
    if (!asRecorded) missing.push({ try: moment.try, step: moment.step });
    throw brokeOffHere ? new EndpointError(BROKE_OFF, false) : new NoMoreReplies();
  };
  return { source, served, missing };
}

function compare(a: Place, b: Place): number {
  return a.try - b.try || a.step - b.step;
}

/** The recorded bytes, unless the request wants another shape, as it does under `--no-stream`. */
function responseTo(request: WireRequest, exchange: Exchange, blobs: Blobs): WireResponse {
  const { status, contentType, ms, retries } = exchange;
  const response = { status, contentType, ms, retries, body: blobs.get(exchange.response) };
  const then = PROTOCOL_BY_NAME[exchange.protocol];
  const now = PROTOCOL_BY_NAME[request.protocol];
  const chat = now.readRequest(request.body);
  const fits = then === now && then.readRequest(blobs.get(exchange.request)).stream === chat.stream;
  return fits ? response : now.writeReply(chat, then.readReply(response));
}
