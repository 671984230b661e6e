import { unescape as decodePercents } from "node:querystring";
import { UserError } from "../../base/errors.js";
import { isLocal } from "./hosts.js";

/** The address and key that the user gives a model. Where one is missing, litellm looks for it in its own way. */
export interface Access {
  /** With no slash at the end, and without credentials and query. */
  base?: string;
  /** The `USER:PASSWORD` and the `?QUERY` of the address as it was given. */
  credentials?: string;
  query?: string;
  key?: string;
  /** The settings that give the address and the key, for messages that name the fix. */
  baseSetting: string;
  keyVariable: string;
}

/** A model's entry in `patchbench.yaml`. */
export interface AccessOverrides {
  endpoint?: string;
  keyVariable?: string;
}

const OLLAMA_PORT = "11434";

/** A provider's variables are `PROVIDER_API_BASE` and `PROVIDER_API_KEY`. Aider also reads these. */
const SECOND_VARIABLE: Record<string, string> = {
  OPENAI_API_BASE: "OPENAI_BASE_URL",
  ANTHROPIC_API_BASE: "ANTHROPIC_BASE_URL",
  OPENROUTER_API_KEY: "OR_API_KEY",
};

/** What people paste after a base, and requests add again. */
const SURPLUS_PATH: Record<string, RegExp> = {
  OLLAMA: /\/(api(\/chat|\/generate)?|v1)$/,
  ANTHROPIC: /\/v1(\/messages)?$/,
};

/** `name` is the model's, for messages. `provider` is litellm's name for it. */
export function readAccess(name: string, provider: string, overrides: AccessOverrides, env: NodeJS.ProcessEnv): Access {
  const prefix = provider
    .replace(/_chat$/, "")
    .replace(/\W/g, "_")
    .toUpperCase();
  const keyVariable = overrides.keyVariable?.trim() ?? firstSet(`${prefix}_API_KEY`, env);
  if (!/^[A-Za-z_]\w*$/.test(keyVariable)) {
    throw new UserError(
      `The key variable of ${name} must be the name of an environment variable, such as ${prefix}_API_KEY, and not the key itself.`,
    );
  }
  const key = cleanValue(env[keyVariable]);
  if (key !== undefined && /[^ -~]/.test(key)) {
    throw new UserError(`${keyVariable} holds a line break or a character outside ASCII. Copy the key again.`);
  }

  const given = cleanValue(overrides.endpoint);
  const variable = firstSet(`${prefix}_API_BASE`, env);
  const baseSetting = given ? `the endpoint of ${name}` : variable;
  const isOllama = prefix === "OLLAMA";
  const address = given ?? cleanValue(env[variable]) ?? (isOllama ? "127.0.0.1" : undefined);
  if (address === undefined) return { key, baseSetting, keyVariable };
  const url = parseAddress(address, baseSetting, isOllama);
  return {
    base: url.origin + url.pathname.replace(/\/+$/, "").replace(SURPLUS_PATH[prefix] ?? /\/chat\/completions$/, ""),
    credentials: url.username || url.password ? decodePercents(`${url.username}:${url.password}`) : undefined,
    query: url.search || undefined,
    key,
    baseSetting,
    keyVariable,
  };
}

/** Without the spaces and quotes that an env file leaves around a value. */
export function cleanValue(value: string | undefined): string | undefined {
  const unquoted = value?.trim().replace(/^(["'])(.*)\1$/, "$2");
  return unquoted?.trim() || undefined;
}

function firstSet(variable: string, env: NodeJS.ProcessEnv): string {
  const second = SECOND_VARIABLE[variable];
  return second && !cleanValue(env[variable]) && cleanValue(env[second]) ? second : variable;
}

function parseAddress(address: string, setting: string, isOllama: boolean): URL {
  const hasScheme = address.includes("://");
  const url = URL.parse(hasScheme ? address : `http://${address}`);
  if (url === null || !/^https?:$/.test(url.protocol)) {
    // The value is not quoted, since it may hold a password or be a key in the wrong variable.
    const example = isOllama ? `http://127.0.0.1:${OLLAMA_PORT}` : "http://127.0.0.1:8080/v1";
    throw new UserError(`Set ${setting} to an http or https address, such as ${example}.`);
  }
  if (hasScheme) return url;
  if (isOllama && isLocal(url.hostname) && !/:\d+(\/|$)/.test(address)) url.port = OLLAMA_PORT;
  // A key goes to another network in the clear only where the user wrote http.
  return isLocal(url.hostname) || url.port === OLLAMA_PORT ? url : new URL(`https://${address}`);
}
