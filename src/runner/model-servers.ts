import { UserError } from "../base/errors.js";
import { checkEndpoint } from "../model/live/check-endpoint.js";
import type { AskOptions } from "../model/live/live-model.js";
import { readReply } from "../model/protocols/read-reply.js";
import { fixesContext, runSettings } from "../model/run-settings.js";
import { EndpointError, type Reply } from "../model/types.js";
import { type CatalogOptions, ModelCatalog } from "../plan/model-catalog.js";
import type { Plan } from "../plan/plan.js";
import { withPrices } from "../plan/prices.js";
import { warnOfLikeSamples } from "../plan/samples.js";
import type { Blobs } from "../schema/blobs.js";
import {
  type Arm,
  editorModelOf,
  isBaseline,
  isScripted,
  type Job,
  type Model,
  modelFor,
  ownSettingsOf,
} from "../schema/job.js";
import { scriptedReply } from "../scripted/model.js";
import { readScenario } from "../store/scenarios.js";
import type { TrialSource } from "../trial/source.js";
import { textSource } from "../trial/text-source.js";

/** The fewest that the Responses API takes. */
const TINY_REPLY_TOKENS = 16;
const NO_OWN_SETTINGS = { args: [], config: {}, modelSettings: [] };

/** This machine's way to each model, live or scripted. */
export class ModelServers {
  readonly catalog: ModelCatalog;

  constructor(private readonly options: CatalogOptions) {
    this.catalog = new ModelCatalog(options);
  }

  /** Where the model is served. `local` means this machine or a private network. */
  async serverOf(model: Model): Promise<{ origin: string; local: boolean }> {
    if (isScripted(model)) return { origin: "scripted", local: true };
    const { base, local } = (await this.catalog.open(model)).endpoint;
    return { origin: new URL(base).origin, local };
  }

  /** Throws what would fail every trial of the model. It spends no tokens. */
  async check(model: Model): Promise<void> {
    if (isScripted(model)) return;
    const live = await this.catalog.open(model);
    await checkEndpoint(live.endpoint);
    if (live.context.mayCutSilently) await live.context.size();
  }

  /** The source of a trial's replies, and its job with what this machine knows of the models, which a replay needs. */
  async connect(planned: Job, blobs: Blobs): Promise<{ job: Job; source: TrialSource }> {
    const editor = editorModelOf(planned.arm);
    const arm = editor ? { ...planned.arm, editorModel: await this.#resolved(editor) } : planned.arm;
    const job = { ...planned, model: await this.#resolved(planned.model), arm };
    const source: TrialSource = async (call, signal, context) => {
      const model = modelFor(job, context.role);
      if (!isScripted(model)) {
        return (await this.catalog.open(model)).ask(call, { ...askOptions(model, arm, job.seed), signal });
      }
      const scenario = readScenario(blobs, job.scenario.blob);
      return textSource(() => scriptedReply({ ...job, model }, scenario, blobs, context))(call, signal, context);
    };
    return { job, source };
  }

  /** Tells a model that cannot work from one that fails on some prompts. It is one request, with no retries. */
  async answersTinyPrompt(model: Model): Promise<boolean> {
    if (isScripted(model)) return true;
    try {
      await this.askOnce(withTinyReply(model), "Say OK.", { retryDelaysMs: [] });
      return true;
    } catch (error) {
      if (error instanceof EndpointError) return false;
      throw error;
    }
  }

  /** Asks a live model outside any trial, with the settings that the baseline would have. */
  async askOnce(model: Model, prompt: string, options: Pick<AskOptions, "retryDelaysMs"> = {}): Promise<Reply> {
    if (isScripted(model)) throw new UserError(`${model.name} is scripted, and answers only in a trial.`);
    const live = await this.catalog.open(model);
    const call = { model: model.id, messages: [{ role: "user", content: prompt }], stream: true };
    const { signal } = new AbortController();
    return readReply(await live.ask(call, { ...askOptions(model, undefined, 1), ...options, signal }));
  }

  withPrices(plan: Pick<Plan, "models" | "arms">, maxCost?: number): Promise<Pick<Plan, "models" | "arms">> {
    return withPrices(plan, maxCost, this.catalog, this.options.logger);
  }

  warnOfLikeSamples(models: readonly Model[], arms: readonly Arm[], samples: number): Promise<void> {
    return warnOfLikeSamples({ models, arms, samples }, this.catalog, this.options.logger);
  }

  close(): Promise<void> {
    return this.catalog.close();
  }

  async #resolved(model: Model): Promise<Model> {
    if (isScripted(model)) return model;
    const { id, maxInputTokens, prefill } = await this.catalog.describe(model);
    const { context } = await this.catalog.open(model);
    const known = model.context ?? maxInputTokens ?? (await context.toldToAider());
    return { ...model, resolved: { id, maxInputTokens: known, prefill } };
  }
}

/** The model with a limit that makes a reply cheap. A thinking budget must stay below the limit, and so keeps its own. */
export function withTinyReply(model: Model): Model {
  return "thinking" in model.params ? model : { ...model, maxTokens: TINY_REPLY_TOKENS };
}

function askOptions(model: Model, arm: Arm | undefined, seed: number): Omit<AskOptions, "signal"> {
  const options = { settings: runSettings(model, arm, seed), fixedContext: fixesContext(model, arm) };
  if (!arm) return { ...options, own: NO_OWN_SETTINGS };
  return isBaseline(arm) ? { ...options, own: ownSettingsOf(arm) } : options;
}
