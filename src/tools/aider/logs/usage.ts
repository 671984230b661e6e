import type { Usage } from "./logged-reply.js";
import { SAYS } from "./wording.js";

const COST = /\$([\d.]+) (?:message|request|cost)/;
const SCALES: Record<string, number> = { k: 1e3, M: 1e6 };

/** The tokens and cost in one of Aider's lines. Old versions print theirs before the reply. */
export function readUsage(message: string): { usage: Usage; comesFirst: boolean } | undefined {
  const old = SAYS.oldTokens.exec(message);
  const [, sent, received] = old ?? SAYS.tokens.exec(message) ?? [];
  if (sent === undefined || received === undefined) return undefined;
  const usage: Usage = { sent: amountOf(sent), received: amountOf(received) };
  const cost = Number(COST.exec(message)?.[1]);
  if (Number.isFinite(cost)) usage.cost = cost;
  return { usage, comesFirst: old !== null };
}

/** Such as `1,234` or `1.2k`. */
function amountOf(text: string): number {
  const scale = SCALES[text.slice(-1)] ?? 1;
  return Math.round(Number.parseFloat(text.replaceAll(",", "")) * scale) || 0;
}
