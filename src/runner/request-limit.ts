import { availableParallelism } from "node:os";
import { isScripted, type Model } from "../schema/job.js";

const HOSTED_REQUESTS = 4;

/** The most requests in flight for one model: the lowest of the user's limits, or else what suits its server. */
export function requestLimit(model: Model, server: { local: boolean }, ...given: (number | undefined)[]): number {
  const limits = given.filter((limit) => limit !== undefined);
  if (limits.length > 0) return Math.min(...limits);
  if (isScripted(model)) return Math.min(availableParallelism(), 4);
  return server.local ? 1 : HOSTED_REQUESTS;
}
