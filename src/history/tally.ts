import type { Usage } from "../tools/aider/logs/exchange.js";
import type { Finding } from "./findings.js";
import type { Loss } from "./reply-edits.js";

/** What one reply adds to the counts. */
export interface Item {
  model: string;
  format: string;
  line: number;
  time: string | undefined;
  blocks: number;
  loss: Loss | undefined;
  findings: Finding[];
  /** Its failed blocks are told from the files, because the log holds no report. */
  isInferred: boolean;
  /** Aider asked for it because the reply before was lost. */
  isRetry: boolean;
  usage: Usage | undefined;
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
  inferredBlocks: number;
  /** Replies, by why their edits were lost. */
  lostReplies: Record<Loss, number>;
  /** Failed blocks, by cause. One block may have several; `tentative` is a part of `blocks`. */
  causes: Partial<Record<Finding["causes"][number], { blocks: number; tentative: number }>>;
  unknownCauses: number;
  retries: Spending;
  total: Spending;
}

export function emptyTally(): Tally {
  const nothing = (): Spending => ({ replies: 0, sent: null, received: null, cost: null });
  return {
    replies: 0,
    blocks: 0,
    failedBlocks: 0,
    inferredBlocks: 0,
    lostReplies: { unmatched: 0, malformed: 0, "file-mention": 0, "cut-off": 0, "no-verdict": 0 },
    causes: {},
    unknownCauses: 0,
    retries: nothing(),
    total: nothing(),
  };
}

export function addTo(tally: Tally, { blocks, loss, findings, isInferred, isRetry, usage }: Item): void {
  tally.replies += 1;
  tally.blocks += blocks;
  tally.failedBlocks += findings.length;
  if (isInferred) tally.inferredBlocks += findings.length;
  if (loss) tally.lostReplies[loss] += 1;
  for (const { causes, tentative } of findings) {
    if (causes.length === 0) tally.unknownCauses += 1;
    for (const cause of causes) {
      const counts = tally.causes[cause] ?? { blocks: 0, tentative: 0 };
      counts.blocks += 1;
      if (tentative) counts.tentative += 1;
      tally.causes[cause] = counts;
    }
  }
  spend(tally.total, usage);
  if (isRetry) spend(tally.retries, usage);
}

function spend(spending: Spending, usage: Usage | undefined): void {
  spending.replies += 1;
  if (!usage) return;
  spending.sent = (spending.sent ?? 0) + usage.sent;
  spending.received = (spending.received ?? 0) + usage.received;
  if (usage.cost !== undefined) spending.cost = Number(((spending.cost ?? 0) + usage.cost).toFixed(9));
}
