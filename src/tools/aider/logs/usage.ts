import type { Usage } from "./exchange.js";

const AMOUNT = String.raw`([\d.,]+[kM]?)`;
const TOKENS = new RegExp(`^Tokens: ${AMOUNT} sent,(?:.* )?${AMOUNT} received`);
const OLD_TOKENS = /^(\d+) prompt tokens, (\d+) completion tokens/;
const COST = /\$([\d.]+) (?:message|request|cost)/;

/** The tokens and cost in one of Aider's lines. Old versions print theirs before the reply. */
export function readUsage(message: string): { usage: Usage; comesFirst: boolean } | undefined {
  const old = OLD_TOKENS.exec(message);
  const [, sent, received] = old ?? TOKENS.exec(message) ?? [];
  if (sent === undefined || received === undefined) return undefined;
  const cost = Number(COST.exec(message)?.[1]);
  const usage = { sent: amountOf(sent), received: amountOf(received), ...(Number.isFinite(cost) ? { cost } : {}) };
  return { usage, comesFirst: old !== null };
}

function amountOf(text: string): number {
  const scale = text.endsWith("k") ? 1e3 : text.endsWith("M") ? 1e6 : 1;
  return Math.round(Number.parseFloat(text.replaceAll(",", "")) * scale) || 0;
}
