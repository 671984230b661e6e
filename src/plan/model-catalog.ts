import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { didYouMean } from "../base/suggest.js";
import { cleanValue, readAccess } from "../model/live/access.js";
import { findEndpoint } from "../model/live/endpoint.js";
import { isLocal } from "../model/live/hosts.js";
import { Litellm, LitellmError, type ModelDescription } from "../model/live/litellm.js";
import { LiveModel } from "../model/live/live-model.js";
import type { Model, OwnSettings } from "../schema/job.js";
import { findAider, isInstalled } from "../tools/aider/install.js";
import { AIDER_ENV } from "../tools/aider/process/surroundings.js";
import type { Config } from "./config.js";

export interface CatalogOptions {
  config: Config;
  logger: Logger;
  /** Seconds that one request may take. */
  requestTimeout?: number;
  /** The path of the user's own Aider. */
  aider?: string;
}

/** Looks live models up in Aider, `patchbench.yaml` and the environment. Aider's litellm is started on first use. */
export class ModelCatalog {
  readonly #descriptions = new Map<string, Promise<ModelDescription>>();
  readonly #opened = new Map<string, Promise<LiveModel>>();
  readonly #refusingUsage = new Set<string>();
  #litellm: Promise<Litellm> | undefined;

  constructor(private readonly options: CatalogOptions) {}

  /** Whether a model can be described without first installing Aider. */
  get isAtHand(): boolean {
    return this.options.aider !== undefined || isInstalled();
  }

  /** It asks no server. A name that Aider does not take is a UserError. */
  describe(model: Model, own?: OwnSettings): Promise<ModelDescription> {
    return once(this.#descriptions, JSON.stringify([model.id, own]), async () => {
      const found = await (await this.#start()).describe(model.id, own).catch((error) => {
        throw error instanceof LitellmError ? new UserError(`Aider cannot use ${model.name}: ${error.message}`) : error;
      });
      return "known" in found ? this.#inEntry(model, "model", () => this.#refuseName(model.id, found.known)) : found;
    });
  }

  /** Whether the user gives the model an address on this machine or a private network. It needs no key. */
  async isLocal(model: Model): Promise<boolean> {
    const { base } = this.#accessOf(model, await this.describe(model));
    return base !== undefined && isLocal(new URL(base).hostname);
  }

  /** The model on its server. A missing key or address is a UserError. */
  open(model: Model): Promise<LiveModel> {
    return once(this.#opened, JSON.stringify([model.name, model.id]), async () => {
      const { config, requestTimeout } = this.options;
      const entry = config.models.get(model.name);
      const description = await this.describe(model);
      const access = { ...this.#accessOf(model, description), ownKeyVariable: entry?.keyVariable !== undefined };
      const litellm = await this.#start();
      const endpoint = await findEndpoint(model.name, description, access, litellm);
      const limits = { requestTimeout: requestTimeout ?? entry?.requestTimeout };
      return new LiveModel(description.id, endpoint, litellm, limits, this.#refusingUsage);
    });
  }

  async close(): Promise<void> {
    const litellm = await this.#litellm?.catch(() => undefined);
    litellm?.close();
  }

  #start(): Promise<Litellm> {
    const { aider, logger } = this.options;
    this.#litellm ??= findAider(aider, logger.note).then(({ python }) => new Litellm(python, litellmEnv(process.env)));
    return this.#litellm;
  }

  #accessOf(model: Model, { provider }: ModelDescription) {
    const entry = this.options.config.models.get(model.name) ?? {};
    return this.#inEntry(model, undefined, () => readAccess(model.name, provider, entry, process.env));
  }

  /** Gives a mistake its line, where the model is one of `patchbench.yaml`. */
  #inEntry<Result>({ name }: Model, key: string | undefined, read: () => Result): Result {
    const { config } = this.options;
    return config.models.has(name) ? config.at(["models", name, ...(key ? [key] : [])], read) : read();
  }

  #refuseName(id: string, known: string[]): never {
    const advice = "For any OpenAI-compatible server, write openai/NAME and set OPENAI_API_BASE.";
    const prefix = /^[^/]*\//.exec(id)?.[0];
    if (prefix) {
      const hint = didYouMean(prefix, [...known, "scripted/"]);
      throw new UserError(`The model "${id}" has the unknown provider prefix "${prefix}".${hint} ${advice}`);
    }
    const ownHint = didYouMean(id, this.options.config.models.keys());
    if (ownHint && !this.options.config.models.has(id)) {
      throw new UserError(`patchbench.yaml has no model named ${id}.${ownHint}`);
    }
    throw new UserError(
      `Aider does not know the model "${id}".${didYouMean(id, known)} Give it a provider prefix, as in ollama_chat/${id}. ${advice}`,
    );
  }
}

/** The user's variables, with keys and addresses as an env file meant them, and the switches that keep litellm offline. */
function litellmEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !/^(PYTHON|AIDER_)/.test(name));
  const cleaned = kept.map(([name, value]) => [name, /_(KEY|BASE|BASE_URL)$/.test(name) ? cleanValue(value) : value]);
  return { ...Object.fromEntries(cleaned), ...AIDER_ENV };
}

function once<Value>(made: Map<string, Value>, key: string, make: () => Value): Value {
  const value = made.get(key) ?? make();
  made.set(key, value);
  return value;
}
