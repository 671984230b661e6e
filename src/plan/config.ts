import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { type Endpoint, resolveEndpoint } from "../model/endpoint.js";
import { providerOf } from "../model/provider.js";
import { settingsFile } from "../scenario/find.js";
import { readYaml } from "../scenario/yaml-file.js";
import type { Model } from "../schema/job.js";
import { type ArmEntry, configFileSchema, type ModelEntry } from "./config-schema.js";
import { STOCK_ARMS } from "./plan.js";

/** The user's `patchbench.yaml`; empty where there is none. */
export interface Config {
  models: Map<string, ModelEntry>;
  arms: Map<string, ArmEntry>;
  /** Runs `read`, and gives a mistake that it finds the line of these keys. */
  at<Result>(keys: string[], read: () => Result): Result;
  /** A path as the file means it. */
  path(written: string): string;
}

export function readConfig(given?: string): Config {
  const path = given ?? settingsFile(process.cwd(), "patchbench");
  const file = path === undefined ? undefined : readYaml(resolve(path), configFileSchema);
  const entries = <Entry>(table: Record<string, Entry | null> | null | undefined): Map<string, Partial<Entry>> =>
    new Map(Object.entries(table ?? {}).map(([name, entry]) => [name, entry ?? {}]));
  const config: Config = {
    models: entries(file?.data.models),
    arms: entries(file?.data.arms),
    at(keys, read) {
      try {
        return read();
      } catch (error) {
        throw file && error instanceof UserError ? file.problem(keys, error.message) : error;
      }
    },
    path: (written) => userPath(written, dirname(file?.path ?? ".")),
  };
  for (const [name, entry] of config.models)
    config.at(["models", name, "model"], () => providerOf(entry.model ?? name));
  const taken = [...config.arms.keys()].find((name) => STOCK_ARMS.includes(name) || name.includes(","));
  if (file && taken)
    throw file.problem(
      ["arms", taken],
      `"${taken}" is a stock arm's name, or has a comma. Give yours another, such as "mine".`,
    );
  return config;
}

/** Where this machine finds a model: by `patchbench.yaml`, or else by the environment. */
export function endpointOf(model: Model, config: Config, requestTimeout?: number): Endpoint {
  const entry = config.models.get(model.name);
  const overrides = {
    endpoint: entry?.endpoint,
    keyVariable: entry?.keyVariable,
    requestTimeout: requestTimeout ?? entry?.requestTimeout,
  };
  return entry
    ? config.at(["models", model.name], () => resolveEndpoint(model, overrides))
    : resolveEndpoint(model, overrides);
}

export function userPath(written: string, from: string): string {
  return resolve(
    from,
    written.replace(/^~(?=\/|$)/, () => homedir()),
  );
}
