import { filtered, Refusal } from "./refusal.js";

const CUT_OFF = /length|max_(output_)?tokens|context_window/i;
const FILTERED = /filter|safety|sensitive|recitation|blocklist|prohibited|spii|guardrail|refusal|toxic/i;
const FAILED = /error|malformed|^other$|timeout|abort|insufficient_system_resource/i;

/**
 * What a server's word for the end of a reply means. Throws where the provider ended it, and not the model.
 * Gateways pass on the words of the provider behind them, so every protocol has them all.
 */
export function finishOf(reason: string): "length" | "stop" {
  if (FILTERED.test(reason)) throw filtered();
  if (FAILED.test(reason)) throw new Refusal(`the reply finished with "${reason}"`, 500);
  return CUT_OFF.test(reason) ? "length" : "stop";
}
