import { z } from "zod";
import { isScripted, type Model } from "../record/job.js";
import type { ProtocolName } from "../record/recording.js";
import { didYouMean } from "../record/suggest.js";
import type { Endpoint } from "./endpoint.js";
import { faultOf, isAboutModel } from "./faults.js";
import { send } from "./http.js";
import { PROTOCOL_BY_NAME } from "./protocols.js";
import { type Provider, providerOf } from "./provider.js";
import { type Refusal, refusalOf } from "./refusal.js";
import { quote } from "./secrets.js";
import { EndpointError, type Protocol } from "./types.js";

export { type ContextProbe, probeContext } from "./probe-context.js";

const PATIENCE_MS = 15_000;
const MAX_LIST_BYTES = 16 * 2 ** 20;

const LIST_PATH: Record<ProtocolName, string> = { openai: "/models", ollama: "/api/tags", anthropic: "/v1/models" };

const listSchema = z.object({
  data: z.array(z.object({ id: z.string() })).nullish(),
  models: z.array(z.object({ name: z.string() })).nullish(),
});

/**
 * Finds what would fail every trial, without a token spent: no server, a refused key, an unknown model.
 * It throws only when sure. Whatever else is wrong shows on the first request.
 */
export async function checkEndpoint(model: Model, endpoint: Endpoint): Promise<void> {
  if (isScripted(model)) return;
  const provider = providerOf(model.id);
  const protocol = PROTOCOL_BY_NAME[provider.protocol];
  const ask = (url: string, body?: object) => call(endpoint, protocol, provider.name, url, body);
  const list = await ask(endpoint.base + LIST_PATH[protocol.name]);
  if (!list) return;
  const names = list.status === 200 ? namesIn(list.body) : [];
  if (names.includes(provider.name) || names.includes(`${provider.name}:latest`)) {
    // OpenRouter lists its models to anyone, so the key is tried elsewhere.
    const key = provider.prefix === "openrouter" ? await ask(`${endpoint.base}/key`) : undefined;
    if (key?.status === 401) throw refused(refusalOf(key.status, key.body), provider, endpoint);
    return;
  }

  // A list proves little: servers have none, or take aliases or any name, and some keys may chat but not list.
  // So the server is asked about this model, in a request that cannot run it.
  const url = protocol.name === "ollama" ? `${endpoint.base}/api/show` : protocol.chatUrl(endpoint.base);
  const tried = list.status === 404 ? undefined : await ask(url, { model: provider.name, messages: [], max_tokens: 1 });
  if (!tried || tried.status < 300) return;
  const refusal = refusalOf(tried.status, tried.body);
  if (list.status === 200 && isAboutModel(refusal)) throw unknownModel(provider, names, endpoint);
  if (tried.status < 400 || [401, 402, 403].includes(tried.status)) throw refused(refusal, provider, endpoint);
}

async function call(endpoint: Endpoint, protocol: Protocol, model: string, url: string, document?: object) {
  try {
    const body = document && Buffer.from(JSON.stringify(document));
    const response = await send(endpoint, protocol, { url, body, signal: AbortSignal.timeout(PATIENCE_MS) });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response.body) {
      size += chunk.length;
      if (size > MAX_LIST_BYTES) return undefined;
      chunks.push(chunk);
    }
    return { status: response.status, body: Buffer.concat(chunks) };
  } catch (error) {
    const { message, lasting } = faultOf(error, endpoint, model);
    if (lasting) throw new EndpointError(message, true);
    return undefined;
  }
}

function namesIn(body: Buffer): string[] {
  try {
    const { data, models } = listSchema.parse(JSON.parse(body.toString()));
    return data?.map(({ id }) => id) ?? models?.map(({ name }) => name) ?? [];
  } catch {
    return [];
  }
}

function refused(refusal: Refusal, { name }: Provider, endpoint: Endpoint): EndpointError {
  return new EndpointError(faultOf(refusal, endpoint, name).message, true);
}

function unknownModel({ name, protocol }: Provider, names: string[], endpoint: Endpoint): EndpointError {
  const untagged = (listed: string) => listed.replace(/:[^:]*$/, "");
  const sibling = names.find((listed) => untagged(listed) === untagged(name));
  const near =
    didYouMean(
      name,
      names.map((listed) => listed.replace(/:latest$/, "")),
    ) || (sibling ? ` Did you mean ${sibling}?` : "");
  const some = `${names.slice(0, 8).join(", ")}${names.length > 8 ? ` and ${names.length - 8} more` : ""}`;
  const choices = quote(near || (names.length > 0 ? `It has ${some}.` : "It lists none."), endpoint);
  const pull = protocol === "ollama" ? ` To fetch it: ollama pull ${name}` : "";
  return new EndpointError(`${endpoint.base} has no model "${name}". ${choices}${pull}`, true);
}
