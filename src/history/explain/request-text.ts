import { type LostRequest, staysLost } from "../request/lost-requests.js";
import { lossText, requestText } from "../request/text.js";
import type { Explanation } from "./explain.js";
import { blocksText, extractionSummary } from "./text.js";

/** A request from a history: each reply that lost an edit, and then what they add up to. */
export function explainedRequestText(explanation: Explanation, request: LostRequest): string {
  const parts = [requestText(request)];
  const shown = new Set<string>();
  for (const round of request.rounds) {
    const isRepeat = shown.has(round.reply.text);
    shown.add(round.reply.text);
    if (!round.loss && round.blocks.length === 0) continue;
    parts.push(`${lossText(round, request.history)}${isRepeat ? " It repeats an earlier one." : ""}`);
    if (round.loss && !isRepeat) parts.push(...blocksText(round.blocks));
  }
  parts.push(
    staysLost(request) ? extractionSummary(explanation) : "A retry made up for it: all that was meant landed.",
  );
  return parts.join("\n\n");
}
