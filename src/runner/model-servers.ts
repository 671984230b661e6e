import type { Logger } from "../base/logger.js";
import { liveSource } from "../model/live.js";
import { checkEndpoint } from "../model/probe.js";
import { PROTOCOL_BY_NAME } from "../model/protocols.js";
import { providerOf } from "../model/provider.js";
import { EndpointError } from "../model/types.js";
import { type Config, endpointOf } from "../plan/config.js";
import type { Plan } from "../plan/plan.js";
import { withPrices } from "../plan/prices.js";
import type { Blobs } from "../schema/blobs.js";
import { isScripted, type Job, type Model } from "../schema/job.js";
import type { TrialSource } from "../trial/source.js";
import { modelSource } from "./sources.js";

export interface ModelServerOptions {
  config: Config;
  logger: Logger;
  /** Seconds that one request may take. */
  requestTimeout?: number;
  /** The path of the user's own Aider. */
  aider?: string;
}

/** This machine's way to each model. */
export class ModelServers {
  constructor(private readonly options: ModelServerOptions) {}

  async serverOf(model: Model): Promise<{ origin: string; local: boolean }> {
    const { base, local } = this.#endpointOf(model);
    return { origin: new URL(base).origin, local };
  }

  check(model: Model): Promise<void> {
    return checkEndpoint(model, this.#endpointOf(model));
  }

  async answersTinyPrompt(model: Model): Promise<boolean> {
    if (isScripted(model)) return true;
    const protocol = PROTOCOL_BY_NAME[providerOf(model.id).protocol];
    const body = protocol.writeRequest({ ...model, maxTokens: 16 }, 1, [{ role: "user", content: "Say OK." }]);
    const ask = liveSource(this.#endpointOf(model), { retryDelaysMs: [] });
    try {
      await ask({ protocol: protocol.name, body, headers: {} }, new AbortController().signal);
      return true;
    } catch (error) {
      if (error instanceof EndpointError) return false;
      throw error;
    }
  }

  async connect(job: Job, blobs: Blobs): Promise<{ job: Job; source: TrialSource }> {
    return { job, source: modelSource(job, blobs, (model) => this.#endpointOf(model)) };
  }

  async withPrices(plan: Pick<Plan, "models" | "arms">, maxCost?: number): Promise<Pick<Plan, "models" | "arms">> {
    const priced = structuredClone({ models: plan.models, arms: plan.arms });
    await withPrices(priced, { maxCost }, (model) => this.#endpointOf(model), undefined, this.options.logger);
    return priced;
  }

  async warnOfLikeSamples(models: Model[], _arms: Plan["arms"], samples: number): Promise<void> {
    if (samples > 1 && models.some(({ temperature }) => temperature === 0))
      this.options.logger.warn(`At temperature 0 the ${samples} samples will be nearly alike. Raise --temperature.`);
  }

  async close(): Promise<void> {}

  #endpointOf(model: Model) {
    return endpointOf(model, this.options.config, this.options.requestTimeout);
  }
}
