import { dirname, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { userPath } from "../base/user-path.js";
import { settingsFile } from "../scenario/find.js";
import { readYaml } from "../scenario/yaml-file.js";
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
  const taken = [...config.arms.keys()].find(
    (name) => STOCK_ARMS.includes(name.replace(/\+repair$/, "")) || name.includes(","),
  );
  if (file && taken)
    throw file.problem(
      ["arms", taken],
      `"${taken}" is a stock arm's name, or has a comma. Give yours another, such as "mine".`,
    );
  return config;
}
