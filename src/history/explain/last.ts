import { UserError } from "../../base/errors.js";
import { findLogs } from "../find-logs.js";
import { givenBasis } from "../repository/basis.js";
import { lostRequests } from "../request/lost-requests.js";
import type { Overrides } from "../request/rebuild.js";
import { byRealPath, type ChatFlags, chooseAmong, type Explanation, withChatFlags } from "./explain.js";

/** Explains the latest request that lost an edit, with all its retries. */
export async function explainLast(histories: string[], root: string, flags: ChatFlags): Promise<Explanation> {
  const overrides: Overrides = {
    start: flags.at === undefined ? undefined : givenBasis(root, flags.at),
    chat: (reply) => withChatFlags(reply, root, flags),
  };
  const found = findLogs(histories, root);
  for await (const request of lostRequests(found, root, overrides)) {
    const { start, unreadable, lastLoss } = request;
    const readings = request.readings.map((reading) => byRealPath(reading, start.source));
    const analyses = request.rounds.map(({ judged }) => judged.analysis);
    return {
      basis: start,
      blocks: (unreadable ?? lastLoss).blocks,
      ...chooseAmong(unreadable ? [] : readings, analyses),
      partial: () => readings[0] ?? {},
      request,
    };
  }
  throw new UserError(`There is no failed edit in ${found.logs.map(({ path }) => path).join(" or ")}.`);
}
