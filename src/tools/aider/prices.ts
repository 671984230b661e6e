import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { providerOf } from "../../model/provider.js";
import type { Model } from "../../schema/job.js";
import type { Aider } from "./inspect.js";

type PriceList = Record<
  string,
  { input_cost_per_token?: number; output_cost_per_token?: number; litellm_provider?: string }
>;

/** A hosted model's prices in the list that comes with Aider's client library. */
export function listedPrices(modelId: string, aider: Aider): Model["prices"] {
  const file = join(aider.source, "../litellm/model_prices_and_context_window_backup.json");
  if (!existsSync(file)) return undefined;
  const list = JSON.parse(readFileSync(file, "utf8")) as PriceList;
  const { prefix, name } = providerOf(modelId);
  const entry = list[modelId] ?? (list[name]?.litellm_provider === prefix ? list[name] : undefined);
  const perMillion = (price: number): number => Number((price * 1e6).toPrecision(12));
  if (entry?.input_cost_per_token === undefined || entry.output_cost_per_token === undefined) return undefined;
  return { input: perMillion(entry.input_cost_per_token), output: perMillion(entry.output_cost_per_token) };
}
