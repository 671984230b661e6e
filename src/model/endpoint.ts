import { unescape as decodePercents } from "node:querystring";
import { UserError } from "../base/errors.js";
import { isScripted, type Model } from "../schema/job.js";
import type { ProtocolName } from "../schema/recording.js";
import { isLocal } from "./hosts.js";
import { type Provider, providerOf } from "./provider.js";

/** Where a model is served. It belongs to this machine, and is never stored. */
export interface Endpoint {
  /** As Aider's variables hold it, with no slash at the end. Safe to print: credentials and query stand apart. */
  base: string;
  key?: string;
  /** On this machine or a private network. */
  local: boolean;
  /** Seconds that one attempt may take. */
  requestTimeout?: number;
  /** The `USER:PASSWORD` and the `?QUERY` of the address as it was given. */
  credentials?: string;
  query?: string;
  /** The settings that give the address and the key, for messages that name the fix. */
  baseSetting?: string;
  keyVariable?: string;
}

export interface EndpointOverrides {
  endpoint?: string;
  keyVariable?: string;
  requestTimeout?: number;
}

/** Other variables that Aider reads for the same setting, all in the order that it tries them. */
const VARIABLES: Record<string, string[]> = {
  OPENAI_API_BASE: ["OPENAI_API_BASE", "OPENAI_BASE_URL"],
  ANTHROPIC_API_BASE: ["ANTHROPIC_API_BASE", "ANTHROPIC_BASE_URL"],
  OPENROUTER_API_KEY: ["OPENROUTER_API_KEY", "OR_API_KEY"],
};

/** What people paste after a base, and requests add again. */
const SURPLUS_PATH: Record<ProtocolName, RegExp> = {
  openai: /\/chat\/completions$/,
  ollama: /\/(api(\/chat)?|v1)$/,
  anthropic: /\/v1(\/messages)?$/,
};

export function resolveEndpoint(model: Model, overrides: EndpointOverrides, env = process.env): Endpoint {
  const provider = providerOf(model.id);
  if (isScripted(model)) return { base: provider.defaultBase, local: true };

  const given = clean(overrides.endpoint);
  const variable = firstSet(provider.baseVariable, env);
  const baseSetting = given ? `the endpoint of ${model.name}` : variable;
  const url = parseAddress(given ?? clean(env[variable]) ?? provider.defaultBase, baseSetting, provider);
  const endpoint: Endpoint = {
    base: url.origin + url.pathname.replace(/\/+$/, "").replace(SURPLUS_PATH[provider.protocol], ""),
    local: isLocal(url.hostname),
    requestTimeout: overrides.requestTimeout,
    credentials: url.username || url.password ? decodePercents(`${url.username}:${url.password}`) : undefined,
    query: url.search || undefined,
    baseSetting,
  };

  const keyVariable = overrides.keyVariable?.trim() ?? firstSet(provider.keyVariable, env);
  if (!/^[A-Za-z_]\w*$/.test(keyVariable)) {
    throw new UserError(
      `The key variable of ${model.name} must be the name of an environment variable, such as ${provider.keyVariable}, and not the key itself.`,
    );
  }
  const key = clean(env[keyVariable]);
  const keyless = endpoint.local || provider.protocol === "ollama" || endpoint.credentials !== undefined;
  if (key === undefined && (overrides.keyVariable !== undefined || !keyless)) {
    const elsewhere = endpoint.base === provider.defaultBase ? ` For a server of your own, set ${variable}.` : "";
    throw new UserError(`${model.name} needs a key for ${endpoint.base}. Set ${keyVariable}.${elsewhere}`);
  }
  if (key !== undefined && /[^ -~]/.test(key)) {
    throw new UserError(`${keyVariable} holds a line break or a character outside ASCII. Copy the key again.`);
  }
  return { ...endpoint, key, keyVariable };
}

function firstSet(variable: string, env: NodeJS.ProcessEnv): string {
  return VARIABLES[variable]?.find((name) => clean(env[name])) ?? variable;
}

/** Without the spaces and quotes that an env file leaves around a value. */
function clean(value: string | undefined): string | undefined {
  return (
    value
      ?.trim()
      .replace(/^(["'])(.*)\1$/, "$2")
      .trim() || undefined
  );
}

function parseAddress(address: string, setting: string, provider: Provider): URL {
  const hasScheme = address.includes("://");
  const url = URL.parse(hasScheme ? address : `http://${address}`);
  if (url === null || !/^https?:$/.test(url.protocol)) {
    // The value is not quoted, since it may hold a password or be a key in the wrong variable.
    throw new UserError(`Set ${setting} to an http or https address, such as ${provider.defaultBase}.`);
  }
  if (hasScheme) return url;
  if (provider.protocol === "ollama" && isLocal(url.hostname) && !/:\d+(\/|$)/.test(address)) url.port = "11434";
  // A key goes to another network in the clear only where the user wrote http.
  return isLocal(url.hostname) || url.port === "11434" ? url : new URL(`https://${address}`);
}
