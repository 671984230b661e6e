import { type Arm, type JsonObject, type Model, ownSettingsOf } from "../schema/job.js";
import { isJsonObject } from "./request.js";

/** The entry of a model settings file that applies to every model. */
export const SHARED_SETTINGS = "aider/extra_params";

/** Arguments of litellm that name a key, another address, another model or code to run. */
const OUTSIDE =
  /key$|secret|password|credential|token$|auth|headers|callback|(^|_)(base|url|proxy|endpoint|host)(_|$)|^(aws|vertex)_|^(model|custom_llm_provider|mock_response|fallbacks|messages)$/i;

/** The headers that change an answer. No other can be set, since any other may hold a key. */
const PASSED_HEADERS = /^(anthropic-(version|beta)|editor-version|copilot-integration-id)$/i;

/**
 * The arguments that the run lays over Aider's own, in every arm. It holds only what the user gave, and `null` for an
 * argument to leave out.
 */
export function runSettings(model: Model, arm: Arm | undefined, seed: number): JsonObject {
  const settings: JsonObject = {};
  if (model.temperature !== undefined) settings.temperature = model.temperature;
  if (model.maxTokens !== undefined && !("max_completion_tokens" in model.params))
    settings.max_tokens = model.maxTokens;
  if (model.context !== undefined && isOllama(model)) settings.num_ctx = model.context;
  if (model.sendsSeed ?? true) settings.seed = seed;
  Object.assign(settings, model.params);
  // The arm's model settings win over patchbench.yaml. What a flag sets was taken out of them when the run was planned.
  for (const entry of arm ? entriesFor(model, arm) : []) {
    if ("use_temperature" in entry) delete settings.temperature;
    for (const name of Object.keys(entry.extra_params ?? {})) delete settings[name];
  }
  return settings;
}

/** Whether the user has set Ollama's context, which is then sent as it is. */
export function fixesContext(model: Model, arm: Arm | undefined): boolean {
  const given = [model.params, ...(arm ? entriesFor(model, arm) : []).map((entry) => entry.extra_params)];
  return model.context !== undefined || given.some((params) => isJsonObject(params) && "num_ctx" in params);
}

export function reachesOutside(argument: string): boolean {
  return OUTSIDE.test(argument);
}

export function isPassedHeader(name: string): boolean {
  return PASSED_HEADERS.test(name);
}

export function isOllama({ id }: Pick<Model, "id">): boolean {
  return /^ollama(_chat)?\//.test(id);
}

function entriesFor(model: Model, arm: Arm): JsonObject[] {
  const { modelSettings } = ownSettingsOf(arm);
  const names = [model.resolved?.id ?? model.id, SHARED_SETTINGS];
  const entries = names.map((name) => modelSettings.findLast((entry) => entry.name === name));
  return entries.filter((entry) => entry !== undefined);
}
