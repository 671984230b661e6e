import { UserError } from "../../base/errors.js";
import type { ProtocolName } from "../../schema/recording.js";
import type { Access } from "./access.js";
import { isLocal } from "./hosts.js";
import { type CallTask, type Litellm, LitellmError, type ModelDescription, type PreparedRequest } from "./litellm.js";
import { quote, secretsOf, shownAddress } from "./secrets.js";

/** Where a model is served. It belongs to this machine, and is never stored. */
export interface Endpoint extends Access {
  provider: string;
  /** The address of its chat requests, and that address without the protocol's own path. Neither is safe to print. */
  chatUrl: string;
  base: string;
  /** The base as messages show it. */
  shown: string;
  /** The model's name as the server gets it. */
  modelName: string;
  /** Set where patchbench reads the responses itself. */
  protocol?: ProtocolName;
  /** The headers that litellm sends, the key's among them. */
  headers: Record<string, string>;
  /** What litellm is given of the address and the key. */
  access: CallTask["access"];
  /** On this machine or a private network. */
  local: boolean;
  /** What no message or record may hold, the longest first. */
  secrets: string[];
}

/** litellm insists on a key where a local server needs none. The header that holds this one is not sent. */
export const NO_KEY = "patchbench-has-no-key";

const CHAT_PATHS: [RegExp, ProtocolName | undefined][] = [
  [/(\/openai\/deployments\/[^/]+)?\/chat\/completions$/, "openai"],
  [/\/api\/(chat|generate)$/, "ollama"],
  [/\/v1\/messages$/, "anthropic"],
  [/\/responses$|\/models?\/.*$/, undefined],
];

/** Finds a model's server by having litellm prepare a request, which is not sent. `name` is the model's, for messages. */
export async function findEndpoint(
  name: string,
  { id, provider, missingVariables }: ModelDescription,
  given: Access & { ownKeyVariable: boolean },
  litellm: Litellm,
): Promise<Endpoint> {
  const missingKeys = given.ownKeyVariable ? [given.keyVariable] : missingVariables.filter(isKeyVariable);
  const lacksKey = given.key === undefined && missingKeys.length > 0;
  const access = { api_base: given.base, api_key: lacksKey ? NO_KEY : given.key };
  let request: PreparedRequest;
  try {
    const call = { model: id, messages: [{ role: "user", content: "Hello." }], stream: true };
    request = await litellm.prepare({ call, settings: {}, access });
  } catch (error) {
    if (!(error instanceof LitellmError)) throw error;
    const advice = missingVariables.length > 0 ? ` Set ${missingVariables.join(" and ")}.` : "";
    throw new UserError(`${name} cannot be asked: ${quote(error.message, secretsOf(given, id))}${advice}`);
  }

  const url = new URL(request.url);
  // Without an address, litellm sends the prompts and the key of LM Studio and its like to OpenAI.
  if (url.hostname === "api.openai.com" && !provider.includes("openai") && given.base === undefined) {
    throw new UserError(`${name} needs the address of its server. Set ${given.baseSetting}.`);
  }
  const [chatPath = /$/, protocol] = CHAT_PATHS.find(([path]) => path.test(url.pathname)) ?? [];
  const base = url.origin + url.pathname.replace(chatPath, "");
  const endpoint: Endpoint = {
    ...given,
    provider,
    chatUrl: request.url,
    base,
    shown: shownAddress(base, id),
    modelName: JSON.parse(request.body).model ?? id,
    protocol,
    headers: request.headers,
    access,
    local: isLocal(url.hostname),
    secrets: secretsOf({ ...given, base }, id, request),
  };
  const needsNoKey = endpoint.local || protocol === "ollama" || given.credentials !== undefined;
  if (lacksKey && (given.ownKeyVariable || !needsNoKey)) {
    const elsewhere = given.base === undefined ? ` For a server of your own, set ${given.baseSetting}.` : "";
    throw new UserError(`${name} needs a key for ${endpoint.shown}. Set ${missingKeys.join(" and ")}.${elsewhere}`);
  }
  return endpoint;
}

function isKeyVariable(variable: string): boolean {
  return /KEY|TOKEN/.test(variable);
}
