import { z } from "zod";
import { didYouMean } from "../../base/suggest.js";
import type { ProtocolName } from "../../schema/recording.js";
import { type Refusal, refusalOf } from "../protocols/refusal.js";
import { EndpointError, type HttpResponse } from "../types.js";
import type { Endpoint } from "./endpoint.js";
import { faultOf, isAboutModel } from "./faults.js";
import { quote } from "./secrets.js";
import { sideRequest } from "./side-request.js";

const NAMES_SHOWN = 8;

const LIST_PATH: Record<ProtocolName, string> = { openai: "/models", ollama: "/api/tags", anthropic: "/v1/models" };

const listSchema = z.object({
  data: z.array(z.object({ id: z.string(), owned_by: z.string().nullish() })).nullish(),
  models: z.array(z.object({ name: z.string() })).nullish(),
});

/**
 * Finds what would fail every trial, without a token spent: no server, a refused key, an unknown model.
 * It throws only when the server itself says so. Whatever else is wrong shows on the first request.
 */
export async function checkEndpoint(endpoint: Endpoint): Promise<void> {
  const { base, protocol, provider, modelName } = endpoint;
  const listUrl = base + LIST_PATH[protocol ?? "openai"];
  const list = await ask(endpoint, listUrl);
  // Other protocols, and Azure, list their models in other ways. It is enough that the server is there.
  if (!list || !protocol || provider === "azure") return;
  if (list.status === 200) {
    const { names, llamaCpp } = readList(list.body);
    // These two list their models to anyone, so the key is tried elsewhere.
    if (llamaCpp) await checkKey(endpoint, `${base.replace(/\/v1$/, "")}/props`);
    if (provider === "openrouter") await checkKey(endpoint, `${base}/key`);
    if (!names.includes(modelName)) await checkName(endpoint, listUrl, names);
  } else if (list.status === 404) {
    await checkPath(endpoint);
  } else if (concernsEveryRequest(list.status)) {
    // Some keys may chat but not list.
    const refusal = await tryEmptyChat(endpoint);
    if (refusal && concernsEveryRequest(refusal.status)) throw errorOf(endpoint, refusal);
  }
}

function concernsEveryRequest(status: number): boolean {
  return (status >= 300 && status < 400) || (status >= 401 && status <= 403);
}

async function checkKey(endpoint: Endpoint, url: string): Promise<void> {
  const refusal = await refusalAt(endpoint, url);
  if (refusal?.status === 401) throw errorOf(endpoint, refusal);
}

/** A name that is not listed may still be an alias, or the server may take any name. So it is asked. */
async function checkName(endpoint: Endpoint, listUrl: string, names: string[]): Promise<void> {
  const { modelName, protocol, base, shown, secrets } = endpoint;
  const near = nearName(modelName, names);
  const refusal =
    protocol === "ollama"
      ? await refusalAt(endpoint, `${base}/api/show`, { model: modelName })
      : await refusalAt(endpoint, `${listUrl}/${encodeURIComponent(modelName)}`);
  if (!refusal) return;
  const second = !isAboutModel(refusal) && near ? await tryEmptyChat(endpoint) : undefined;
  if (!isAboutModel(second ?? refusal)) return;

  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  const listed = names.length > 0 ? `It has ${names.slice(0, NAMES_SHOWN).join(", ")}${more}.` : "It lists none.";
  const pull = protocol === "ollama" ? ` To fetch it: ollama pull ${modelName}` : "";
  throw new EndpointError(`${shown} has no model "${modelName}". ${quote(near || listed, secrets)}${pull}`, true);
}

function nearName(name: string, names: string[]): string {
  const untagged = (tagged: string): string => tagged.replace(/:[^:]*$/, "");
  const sibling = names.find((listed) => untagged(listed) === untagged(name));
  const spoken = names.map((listed) => listed.replace(/:latest$/, ""));
  return didYouMean(name, spoken) || (sibling ? ` Did you mean ${sibling}?` : "");
}

async function checkPath(endpoint: Endpoint): Promise<void> {
  const { base, shown, baseSetting, protocol } = endpoint;
  if (protocol !== "openai" || base.endsWith("/v1")) return;
  if ((await ask(endpoint, `${base}/v1/models`))?.status !== 200) return;
  if ((await tryEmptyChat(endpoint))?.status !== 404) return;
  throw new EndpointError(`${shown} has its API under /v1. Set ${baseSetting} to ${shown}/v1.`, true);
}

/** A chat with no messages is refused, at no cost, and the refusal says what the server objects to first. */
function tryEmptyChat(endpoint: Endpoint): Promise<Refusal | undefined> {
  return refusalAt(endpoint, endpoint.chatUrl, { model: endpoint.modelName, messages: [], max_tokens: 1 });
}

async function refusalAt(endpoint: Endpoint, url: string, document?: object): Promise<Refusal | undefined> {
  const response = await ask(endpoint, url, document);
  return response && response.status >= 300 ? refusalOf(response.status, response.body) : undefined;
}

/** Nothing where the server is slow or breaks off, which may pass. */
async function ask(endpoint: Endpoint, url: string, document?: object): Promise<HttpResponse | undefined> {
  try {
    return await sideRequest(endpoint, url, document);
  } catch (error) {
    const failure = errorOf(endpoint, error);
    if (failure.lasting) throw failure;
    return undefined;
  }
}

function errorOf(endpoint: Endpoint, error: unknown): EndpointError {
  const { message, lasting } = faultOf(error, endpoint);
  return new EndpointError(message, lasting);
}

function readList(body: Buffer): { names: string[]; llamaCpp: boolean } {
  try {
    const { data, models } = listSchema.parse(JSON.parse(body.toString()));
    const names = data?.map(({ id }) => id) ?? models?.map(({ name }) => name) ?? [];
    return { names, llamaCpp: data?.[0]?.owned_by === "llamacpp" };
  } catch {
    return { names: [], llamaCpp: false };
  }
}
