import { UserError } from "../base/errors.js";
import { isJsonObject } from "../model/request.js";
import { reachesOutside } from "../model/run-settings.js";
import { isScripted, type JsonObject, type Model } from "../schema/job.js";
import { SCRIPTED_MODELS } from "../scripted/model.js";
import type { Config } from "./config.js";
import { stockModel } from "./plan.js";
import type { RunRequest } from "./request.js";

/** The models that the request names, or else the earlier run's, or else those of `patchbench.yaml`. */
export function chooseModels(request: RunRequest, config: Config, earlier: readonly Model[]): Model[] {
  const names = request.model ?? (earlier.length > 0 ? earlier.map(({ name }) => name) : [...config.models.keys()]);
  if (names.length > 0) return names.map((name) => modelNamed(name, request, config, earlier));
  throw new UserError(
    "Name a model with -m, such as -m ollama_chat/qwen2.5-coder:32b. To try patchbench with none, use -m scripted/sloppy.",
  );
}

/** Flags win over `patchbench.yaml`, and that over the earlier run, whose settings a new model takes on too. */
export function modelNamed(name: string, request: RunRequest, config: Config, earlier: readonly Model[]): Model {
  const entry = config.models.get(name);
  const same = earlier.find((model) => model.name === name);
  const id = entry?.model ?? same?.id ?? name;
  checkId(id);
  const base = same ?? earlier[0] ?? stockModel(id);
  const inFile = entry?.params;
  if (inFile) config.at(["models", name, "params"], () => checkParams(inFile, "params"));
  const params = { ...(inFile ?? same?.params), ...checkParams(request.modelParam ?? {}, "--model-param") };
  if ("seed" in params) {
    throw new UserError("A fixed seed would make all samples alike. Use --seed, from which each sample counts on.");
  }
  const byFlag = request.temperature === "none" ? null : request.temperature;
  return {
    name,
    id,
    temperature: [byFlag, entry?.temperature, base.temperature].find((value) => value !== undefined),
    maxTokens: request.maxTokens ?? entry?.maxTokens ?? base.maxTokens,
    context: request.context ?? entry?.context ?? base.context,
    sendsSeed: base.sendsSeed === false ? request.seed !== undefined : base.sendsSeed,
    params,
    prices: entry?.prices ?? same?.prices,
  };
}

/** Whether Aider knows any other name is asked of Aider itself, before the first trial. */
function checkId(id: string): void {
  const [prefix, ...rest] = id.split("/");
  const name = rest.join("/");
  if (rest.length > 0 && name.trim() === "") throw new UserError(`"${id}" names no model. Write ${prefix}/NAME.`);
  if (isScripted({ id }) && !SCRIPTED_MODELS.includes(name)) {
    const names = SCRIPTED_MODELS.map((each) => `scripted/${each}`);
    throw new UserError(`There is no model named ${id}. The scripted ones are ${names.join(" and ")}.`);
  }
}

/** Request parameters are stored with the run, so none may be a key. */
function checkParams(params: JsonObject, where: string): JsonObject {
  for (const [key, value] of Object.entries(params)) {
    if (reachesOutside(key)) {
      throw new UserError(
        `${where}: ${key} cannot be a request parameter. Give keys and addresses in the environment.`,
      );
    }
    if (isJsonObject(value)) checkParams(value, where);
  }
  return params;
}
