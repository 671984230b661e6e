import { z } from "zod";
import { didYouMean } from "../base/suggest.js";
import { isScripted, type Model } from "../schema/job.js";
import type { ProtocolName } from "../schema/recording.js";
import type { Endpoint } from "./endpoint.js";
import { faultOf, isAboutModel } from "./faults.js";
import { send } from "./http.js";
import { PROTOCOL_BY_NAME } from "./protocols.js";
import { type Provider, providerOf } from "./provider.js";
import { type Refusal, refusalOf } from "./refusal.js";
import { quote } from "./secrets.js";
import { EndpointError } from "./types.js";

export { type ContextProbe, probeContext } from "./probe-context.js";

const PATIENCE_MS = 15_000;
const MAX_LIST_BYTES = 16 * 2 ** 20;
const NAMES_SHOWN = 8;

const LIST_PATH: Record<ProtocolName, string> = { openai: "/models", ollama: "/api/tags", anthropic: "/v1/models" };

interface Target extends Provider {
  endpoint: Endpoint;
}

/**
 * Finds what would fail every trial, without a token spent: no server, a refused key, an unknown model.
 * It throws only when the server itself says so. Whatever else is wrong shows on the first request.
 */
export async function checkEndpoint(model: Model, endpoint: Endpoint): Promise<void> {
  if (isScripted(model)) return;
  const target = { ...providerOf(model.id), endpoint };
  const list = await ask(target, endpoint.base + LIST_PATH[target.protocol]);
  if (!list) return;
  if (list.status === 200) {
    const { names, llamaCpp } = readList(list.body);
    // These two list their models to anyone, so the key is tried elsewhere.
    if (llamaCpp) await checkKey(target, `${endpoint.base.replace(/\/v1$/, "")}/props`);
    if (target.prefix === "openrouter") await checkKey(target, `${endpoint.base}/key`);
    if (!names.includes(target.name)) await checkName(target, names);
  } else if (list.status === 404) {
    await checkPath(target);
  } else if (concernsEveryRequest(list.status)) {
    // Some keys may chat but not list.
    const refusal = await tryEmptyChat(target);
    if (refusal && concernsEveryRequest(refusal.status)) throw errorOf(target, refusal);
  }
}

function concernsEveryRequest(status: number): boolean {
  return (status >= 300 && status < 400) || (status >= 401 && status <= 403);
}

async function checkKey(target: Target, url: string): Promise<void> {
  const refusal = await refusalAt(target, url);
  if (refusal?.status === 401) throw errorOf(target, refusal);
}

/** A name that is not listed may still be an alias, or the server may take any name. So it is asked. */
async function checkName(target: Target, names: string[]): Promise<void> {
  const { name, protocol, endpoint } = target;
  const near = nearName(name, names);
  const refusal =
    protocol === "ollama"
      ? await refusalAt(target, `${endpoint.base}/api/show`, { model: name })
      : await refusalAt(target, `${endpoint.base}${LIST_PATH[protocol]}/${encodeURIComponent(name)}`);
  if (!refusal) return;
  const second = !isAboutModel(refusal) && near ? await tryEmptyChat(target) : undefined;
  if (!isAboutModel(second ?? refusal)) return;

  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  const listed = names.length > 0 ? `It has ${names.slice(0, NAMES_SHOWN).join(", ")}${more}.` : "It lists none.";
  const pull = protocol === "ollama" ? ` To fetch it: ollama pull ${name}` : "";
  throw new EndpointError(`${endpoint.base} has no model "${name}". ${quote(near || listed, endpoint)}${pull}`, true);
}

function nearName(name: string, names: string[]): string {
  const untagged = (tagged: string) => tagged.replace(/:[^:]*$/, "");
  const sibling = names.find((listed) => untagged(listed) === untagged(name));
  const spoken = names.map((listed) => listed.replace(/:latest$/, ""));
  return didYouMean(name, spoken) || (sibling ? ` Did you mean ${sibling}?` : "");
}

async function checkPath(target: Target): Promise<void> {
  const { base, baseSetting = "the address" } = target.endpoint;
  if (target.protocol !== "openai" || base.endsWith("/v1")) return;
  if ((await ask(target, `${base}/v1/models`))?.status !== 200 || (await tryEmptyChat(target))?.status !== 404) return;
  throw new EndpointError(`${base} has its API under /v1. Set ${baseSetting} to ${base}/v1.`, true);
}

/** A chat with no messages is refused, at no cost, and the refusal says what the server objects to first. */
function tryEmptyChat(target: Target): Promise<Refusal | undefined> {
  const url = PROTOCOL_BY_NAME[target.protocol].chatUrl(target.endpoint.base);
  return refusalAt(target, url, { model: target.name, messages: [], max_tokens: 1 });
}

async function refusalAt(target: Target, url: string, document?: object): Promise<Refusal | undefined> {
  const response = await ask(target, url, document);
  return response && response.status >= 300 ? refusalOf(response.status, response.body) : undefined;
}

/** Nothing where the server is slow or breaks off, which may pass. */
async function ask(target: Target, url: string, document?: object) {
  const call = {
    url,
    body: document && Buffer.from(JSON.stringify(document)),
    signal: AbortSignal.timeout(PATIENCE_MS),
  };
  try {
    const { status, body } = await send(target.endpoint, PROTOCOL_BY_NAME[target.protocol], call);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of body) {
      size += chunk.length;
      if (size > MAX_LIST_BYTES) return undefined;
      chunks.push(chunk);
    }
    return { status, body: Buffer.concat(chunks) };
  } catch (error) {
    const failure = errorOf(target, error);
    if (failure.lasting) throw failure;
    return undefined;
  }
}

function errorOf({ endpoint, name }: Target, error: unknown): EndpointError {
  const { message, lasting } = faultOf(error, endpoint, name);
  return new EndpointError(message, lasting);
}

const listSchema = z.object({
  data: z.array(z.object({ id: z.string(), owned_by: z.string().nullish() })).nullish(),
  models: z.array(z.object({ name: z.string() })).nullish(),
});

function readList(body: Buffer): { names: string[]; llamaCpp: boolean } {
  try {
    const { data, models } = listSchema.parse(JSON.parse(body.toString()));
    const names = data?.map(({ id }) => id) ?? models?.map(({ name }) => name) ?? [];
    return { names, llamaCpp: data?.[0]?.owned_by === "llamacpp" };
  } catch {
    return { names: [], llamaCpp: false };
  }
}
