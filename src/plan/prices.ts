import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { editorModelOf, isScripted, type Model } from "../schema/job.js";
import type { ModelCatalog } from "./model-catalog.js";
import type { Plan } from "./plan.js";

type Priced = Pick<Plan, "models" | "arms">;

/** The plan's models and arms, with the prices that Aider has for hosted models. It sees that `maxCost` can be kept. */
export async function withPrices(
  plan: Priced,
  maxCost: number | undefined,
  catalog: ModelCatalog,
  logger: Logger,
): Promise<Priced> {
  const models = await Promise.all(plan.models.map((model) => withListedPrices(model, catalog)));
  const arms = await Promise.all(
    plan.arms.map(async (arm) => {
      const editor = editorModelOf(arm);
      return editor ? { ...arm, editorModel: await withListedPrices(editor, catalog) } : arm;
    }),
  );
  if (maxCost !== undefined) {
    await checkCostIsKnown([...models, ...arms.flatMap((arm) => editorModelOf(arm) ?? [])], catalog, logger);
  }
  return { models, arms };
}

async function withListedPrices(model: Model, catalog: ModelCatalog): Promise<Model> {
  if (model.prices || !catalog.isAtHand || (await isFree(model, catalog))) return model;
  const { inputPrice, outputPrice } = await catalog.describe(model);
  if (inputPrice === null || outputPrice === null) return model;
  return { ...model, prices: { input: perMillion(inputPrice), output: perMillion(outputPrice) } };
}

async function checkCostIsKnown(models: Model[], catalog: ModelCatalog, logger: Logger): Promise<void> {
  // OpenRouter states each reply's cost.
  const unpriced = models.filter(({ prices, id }) => !prices && !id.startsWith("openrouter/"));
  const free = await Promise.all(unpriced.map((model) => isFree(model, catalog)));
  const uncapped = unpriced.length === models.length ? unpriced : unpriced.filter((_, index) => !free[index]);
  if (uncapped.length > 0) throw new UserError(`--max-cost cannot be kept: ${advice(uncapped)}`);
  if (unpriced.length > 0) logger.warn(`--max-cost takes local models for free: ${advice(unpriced)}`);
}

async function isFree(model: Model, catalog: ModelCatalog): Promise<boolean> {
  return isScripted(model) || (catalog.isAtHand && (await catalog.isLocal(model)));
}

function advice(models: Model[]): string {
  return `no prices are known for ${models.map(({ name }) => name).join(", ")}. Set "prices" in patchbench.yaml.`;
}

function perMillion(price: number): number {
  return Number((price * 1e6).toPrecision(12));
}
