import { EndpointError, NoMoreReplies } from "../model/types.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";
import { responseOf, type TrialSource } from "../trial/source.js";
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
export function recordedReplies({ rounds, error }: Recording, blobs: Blobs, swap?: Swap): RecordedReplies {
  const served: number[] = [];
  const missing: Place[] = [];
  let latest: RequestContext | undefined;
  let continuations = 0;
  const source: TrialSource = async (call, signal, context) => {
    // A continuation comes with the same object as its round.
    continuations = context === latest ? continuations + 1 : 0;
    latest = context;
    const round = rounds.filter((each) => compare(each, context) === 0)[context.round];
    const index = round?.role === context.role ? rounds.indexOf(round) : -1;
    const exchange = rounds[index]?.exchanges[continuations];
    if (exchange) {
      if (continuations === 0) served.push(index);
      if (index === swap?.index) return textSource(() => swap.text)(call, signal, context);
      return { ...responseOf(exchange, blobs), promptCut: round?.promptCut };
    }
    const last = rounds.at(-1);
    const brokeOffHere = error !== undefined && (!last || compare(context, last) >= 0);
    // Where a cut reply has no continuation, the server refused to give one.
    const asRecorded = brokeOffHere ? error.source === "endpoint" : continuations > 0;
    if (!asRecorded) missing.push({ try: context.try, step: context.step });
    throw brokeOffHere ? new EndpointError(BROKE_OFF, false) : new NoMoreReplies();
  };
  return { source, served, missing };
}

function compare(a: Place, b: Place): number {
  return a.try - b.try || a.step - b.step;
}

/** The job to run again. Format 1 does not say whether its model continues a cut reply, but its rounds show it. */
export function jobToReplay({ job, rounds }: Recording): Job {
  if (job.model.resolved || !rounds.some(({ exchanges }) => exchanges.length > 1)) return job;
  return { ...job, model: { ...job.model, resolved: { id: job.model.id, prefill: true } } };
}
