import { z } from "zod";
import type { Endpoint } from "./endpoint.js";
import { sideRequest } from "./side-request.js";

const size = z.number().positive().optional().catch(undefined);

const modelsSchema = z.array(
  z.object({
    id: z.string().optional(),
    name: z.string().optional(),
    max_model_len: size,
    context_length: size,
    loaded_context_length: size,
  }),
);

const answerSchema = z.object({
  data: modelsSchema.optional().catch(undefined),
  models: modelsSchema.optional().catch(undefined),
  default_generation_settings: z.object({ n_ctx: size }).optional().catch(undefined),
  model_info: z.record(z.string(), z.unknown()).optional().catch(undefined),
});
type Answer = z.infer<typeof answerSchema>;

/** What a server says of a model's context. Asking costs no tokens. */
export class ServerContext {
  #size: Promise<number | undefined> | undefined;
  #loadsOnDemand = false;
  #toldToAider: number | undefined;

  constructor(private readonly endpoint: Endpoint) {}

  /** A hosted API refuses a prompt that is too long, and so does Ollama's own protocol when it is told to. */
  get mayCutSilently(): boolean {
    const { local, provider, access, protocol } = this.endpoint;
    const isOwnServer = local || (provider === "openai" && access.api_base !== undefined);
    return isOwnServer && protocol !== "ollama" && protocol !== undefined;
  }

  /** The context with which a local server has loaded the model, where it says. */
  async size(): Promise<number | undefined> {
    this.#size ??= this.#findSize();
    const found = await this.#size;
    // Ollama and LM Studio know it only once a request has loaded the model.
    if (found === undefined && this.#loadsOnDemand) this.#size = undefined;
    return found;
  }

  /** The context that Aider itself would look up, which sets the size of its map of the repository. */
  async toldToAider(): Promise<number | undefined> {
    const { base, protocol, provider, modelName } = this.endpoint;
    if (this.#toldToAider !== undefined) return this.#toldToAider;
    if (protocol === "ollama") {
      const info = (await this.#ask(`${base}/api/show`, { model: modelName, name: modelName })).model_info ?? {};
      this.#toldToAider = size.parse(Object.entries(info).find(([key]) => key.includes("context_length"))?.[1]);
    } else if (provider === "openrouter") {
      this.#toldToAider = this.#entryIn((await this.#ask(`${base}/models`)).data)?.context_length;
    }
    return this.#toldToAider;
  }

  async #findSize(): Promise<number | undefined> {
    const root = this.endpoint.base.replace(/\/v1$/, "");
    const [vllm, llamaCpp, lmStudio, ollama] = await Promise.all([
      this.#ask(`${root}/v1/models`),
      this.#ask(`${root}/props`),
      this.#ask(`${root}/api/v0/models`),
      this.#ask(`${root}/api/ps`),
    ]);
    this.#loadsOnDemand = ollama.models !== undefined || this.#entryIn(lmStudio.data) !== undefined;
    return (
      this.#entryIn(vllm.data)?.max_model_len ??
      llamaCpp.default_generation_settings?.n_ctx ??
      this.#entryIn(lmStudio.data)?.loaded_context_length ??
      this.#entryIn(ollama.models)?.context_length
    );
  }

  #entryIn(models: Answer["data"]): NonNullable<Answer["data"]>[number] | undefined {
    const names = [this.endpoint.modelName, `${this.endpoint.modelName}:latest`];
    return models?.find(({ id, name }) => names.includes(id ?? name ?? ""));
  }

  /** A server that does not have the path, or does not answer, has said nothing. */
  async #ask(url: string, document?: object): Promise<Answer> {
    try {
      const { status, body } = await sideRequest(this.endpoint, url, document);
      return status === 200 ? answerSchema.parse(JSON.parse(body.toString())) : {};
    } catch {
      return {};
    }
  }
}
