import type { Cause, RoundCause } from "../../schema/vocabulary.js";
import type { Usage } from "../../tools/aider/logs/logged-reply.js";
import type { Loss } from "../losses.js";
import type { BlockFailure } from "./causes.js";

/** What one reply adds to the counts. */
export interface AuditedReply {
  model: string;
  format: string;
  line: number;
  time: string | undefined;
  usage: Usage | undefined;
  blocks: number;
  loss: Loss | undefined;
  failures: BlockFailure[];
  /** Why Aider dropped the reply as a whole, if it did. */
  replyCause: RoundCause | undefined;
  /** Its failed blocks are told from the files, because the log holds no report. */
  isInferred: boolean;
  /** Aider asked for it because the reply before was lost. */
  isRetry: boolean;
  wasRepaired: boolean;
  /** Aider says that it applied the reply, and no commit shows what it wrote. */
  isUnchecked: boolean;
  /** It is the last of a request of which one part landed and another stayed lost. */
  endsHalfApplied: boolean;
  junkFiles: string[];
}

/** `null` where no reply had the figure. */
export interface Spending {
  replies: number;
  sent: number | null;
  received: number | null;
  cost: number | null;
}

export interface Tally {
  replies: number;
  blocks: number;
  failedBlocks: number;
  /** Parts of `failedBlocks`: those told from an LLM log's files, and those that Aider wrote wrongly without a word. */
  inferredBlocks: number;
  silentBlocks: number;
  /** Further blocks that were lost because Aider dropped their reply as a whole. */
  droppedBlocks: number;
  halfAppliedRequests: number;
  /** Replies that `patchbench aider` repaired. */
  repairedReplies: number;
  /** Replies that Aider says it applied, with no commit to check that against. */
  uncheckedReplies: number;
  /** Replies, by why their edits were lost. */
  lostReplies: Record<Loss, number>;
  /** Failed blocks, by cause. One block may have several; `tentative` is a part of `blocks`. */
  causes: Partial<Record<Cause, { blocks: number; tentative: number }>>;
  unknownCauses: number;
  /** Replies that were dropped as a whole, by cause. */
  replyCauses: Partial<Record<RoundCause, number>>;
  retries: Spending;
  total: Spending;
}

const WHOLE_REPLY_LOSSES: readonly Loss[] = ["malformed", "file-mention", "cut-off", "no-verdict"];

export function emptyTally(): Tally {
  const nothing = (): Spending => ({ replies: 0, sent: null, received: null, cost: null });
  return {
    replies: 0,
    blocks: 0,
    failedBlocks: 0,
    inferredBlocks: 0,
    silentBlocks: 0,
    droppedBlocks: 0,
    halfAppliedRequests: 0,
    repairedReplies: 0,
    uncheckedReplies: 0,
    lostReplies: {
      unmatched: 0,
      malformed: 0,
      "file-mention": 0,
      "cut-off": 0,
      "no-verdict": 0,
      misapplied: 0,
      ambiguous: 0,
    },
    causes: {},
    unknownCauses: 0,
    replyCauses: {},
    retries: nothing(),
    total: nothing(),
  };
}

export function addTo(tally: Tally, reply: AuditedReply): void {
  const { blocks, loss, failures, replyCause, usage } = reply;
  tally.replies += 1;
  tally.blocks += blocks;
  tally.failedBlocks += failures.length;
  tally.silentBlocks += failures.filter(({ silent }) => silent).length;
  if (reply.isInferred) tally.inferredBlocks += failures.length;
  if (reply.endsHalfApplied) tally.halfAppliedRequests += 1;
  if (reply.wasRepaired) tally.repairedReplies += 1;
  if (reply.isUnchecked) tally.uncheckedReplies += 1;
  if (loss) tally.lostReplies[loss] += 1;
  if (loss && WHOLE_REPLY_LOSSES.includes(loss)) tally.droppedBlocks += Math.max(0, blocks - failures.length);
  if (replyCause) tally.replyCauses[replyCause] = (tally.replyCauses[replyCause] ?? 0) + 1;
  for (const failure of failures) addCauses(tally, failure);
  spend(tally.total, usage);
  if (reply.isRetry) spend(tally.retries, usage);
}

function addCauses(tally: Tally, { causes, tentative }: BlockFailure): void {
  if (causes.length === 0) tally.unknownCauses += 1;
  for (const cause of causes) {
    const counts = tally.causes[cause] ?? { blocks: 0, tentative: 0 };
    counts.blocks += 1;
    if (tentative) counts.tentative += 1;
    tally.causes[cause] = counts;
  }
}

function spend(spending: Spending, usage: Usage | undefined): void {
  spending.replies += 1;
  if (!usage) return;
  spending.sent = (spending.sent ?? 0) + usage.sent;
  spending.received = (spending.received ?? 0) + usage.received;
  // Rounding keeps sums such as 0.1 + 0.2 free of binary noise.
  if (usage.cost !== undefined) spending.cost = Number(((spending.cost ?? 0) + usage.cost).toFixed(9));
}
