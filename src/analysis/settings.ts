import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors.js";
import { settingsSent } from "../model/sent-settings.js";
import type { JsonObject } from "../schema/job.js";
import { distinct, lookUp } from "./grouping.js";
import { type GroupName, groupKey } from "./groups.js";
import type { RunRows } from "./run-rows.js";

/** The fields of a request besides its text, such as `temperature` and `num_ctx`. */
export type Settings = JsonObject;

/** A value is absent where that side did not send the setting. */
export interface SettingDifference {
  name: string;
  a?: unknown;
  b?: unknown;
}

/** Those of the group's first request. `null` where no server was asked, or the request cannot be read. */
export function settingsOf(group: GroupName, { run, firstExchanges }: RunRows): Settings | null {
  const exchange = firstExchanges.get(groupKey(group));
  try {
    return exchange ? settingsSent(exchange, run.blobs) : null;
  } catch (error) {
    if (error instanceof UserError || error instanceof SyntaxError) return null;
    throw error;
  }
}

export function settingDifferences(a: Settings | null, b: Settings | null): SettingDifference[] {
  if (!a || !b) return [];
  return distinct([...Object.keys(a), ...Object.keys(b)])
    .map((name) => ({ name, a: lookUp(a, name), b: lookUp(b, name) }))
    .filter((setting) => !isDeepStrictEqual(setting.a, setting.b));
}
