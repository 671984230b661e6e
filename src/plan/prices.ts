import { UserError } from "../base/errors.js";
import type { Endpoint } from "../model/endpoint.js";
import { providerOf } from "../model/provider.js";
import type { Model } from "../schema/job.js";
import type { Aider } from "../tools/aider/inspect.js";
import { findAider, isInstalled } from "../tools/aider/install.js";
import { listedPrices } from "../tools/aider/prices.js";
import type { Plan } from "./plan.js";
import type { Logger, RunRequest } from "./request.js";

/** Gives hosted models the prices that Aider's list has for them, and sees that `--max-cost` can be kept. */
export async function withPrices(
  plan: Pick<Plan, "models" | "arms">,
  request: RunRequest,
  endpointOf: (model: Model) => Endpoint,
  aider: Aider | undefined,
  voice: Logger,
): Promise<void> {
  const models = [...plan.models, ...plan.arms.flatMap((arm) => (arm.tool === "aider" && arm.editorModel) || [])];
  const isHosted = (model: Model): boolean => {
    try {
      return !endpointOf(model).local;
    } catch {
      // Only a hosted model lacks a key. A dry run, or a model with nothing left to do, needs none.
      return true;
    }
  };
  for (const model of models.filter((each) => !each.prices && isHosted(each))) {
    const source = aider ?? (isInstalled() ? await findAider() : undefined);
    model.prices = source && listedPrices(model.id, source);
  }
  if (request.maxCost === undefined) return;
  // OpenRouter states each reply's cost.
  const unpriced = models.filter(({ prices, id }) => !prices && providerOf(id).prefix !== "openrouter");
  const advice = (some: Model[]): string =>
    `no prices are known for ${some.map(({ name }) => name).join(", ")}. Set "prices" in patchbench.yaml.`;
  const uncapped = unpriced.length === models.length ? unpriced : unpriced.filter(isHosted);
  if (uncapped.length > 0) throw new UserError(`--max-cost cannot be kept: ${advice(uncapped)}`);
  if (unpriced.length > 0) voice.warn(`--max-cost takes local models for free: ${advice(unpriced)}`);
}
