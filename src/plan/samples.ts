import type { Logger } from "../base/logger.js";
import { runSettings } from "../model/run-settings.js";
import { type Arm, isScripted, type Model, ownSettingsOf } from "../schema/job.js";
import type { ModelCatalog } from "./model-catalog.js";

interface Sampling {
  models: readonly Model[];
  arms: readonly Arm[];
  samples: number;
}

/** Several samples at temperature 0, which is what Aider sends to most models, say little more than one. */
export async function warnOfLikeSamples(
  { models, arms, samples }: Sampling,
  catalog: ModelCatalog,
  logger: Logger,
): Promise<void> {
  if (samples < 2) return;
  const cold: string[] = [];
  for (const model of models) {
    const temperatures = await Promise.all(arms.map((arm) => temperatureOf(model, arm, catalog)));
    if (temperatures.includes(0)) cold.push(model.name);
  }
  if (cold.length === 0) return;
  logger.warn(
    `At temperature 0 the ${samples} samples of ${cold.join(", ")} will be nearly alike, and say little more than one. Pass --temperature 0.2 or more to make them differ.`,
  );
}

async function temperatureOf(model: Model, arm: Arm, catalog: ModelCatalog): Promise<unknown> {
  const { temperature } = runSettings(model, arm, 1);
  if (temperature !== undefined || isScripted(model) || !catalog.isAtHand) return temperature;
  return (await catalog.describe(model, ownSettingsOf(arm))).temperature;
}
