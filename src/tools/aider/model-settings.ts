import { z } from "zod";
import { isJsonObject } from "../../model/request.js";
import { isPassedHeader, reachesOutside } from "../../model/run-settings.js";
import type { JsonObject } from "../../schema/job.js";
import type { Kept } from "./user-settings.js";

export const modelSettingsSchema = z.array(
  z.object({ name: z.string(), extra_params: z.record(z.string(), z.json()).nullish() }).catchall(z.json()),
);

const MAY_BE_SECRET = "keys and addresses stay with the proxy";

/**
 * What a trial can take of a `.aider.model.settings.yml`. `fixed` are the request parameters that the user set for
 * this run, which win over the file.
 */
export function keepOfModelSettings(
  entries: z.output<typeof modelSettingsSchema>,
  fixed: readonly string[],
): Kept<JsonObject[]> {
  const leftOut: string[] = [];
  const keep = (settings: JsonObject, entryName: string, parent?: string): JsonObject => {
    const kept: JsonObject = {};
    for (const [key, value] of Object.entries(settings)) {
      const holdsHeaders = key === "extra_headers" && isJsonObject(value);
      const reason = holdsHeaders ? undefined : reasonToLeaveOut(key, parent, fixed);
      if (reason) leftOut.push(`${key} of ${entryName} (${reason})`);
      else kept[key] = isJsonObject(value) ? keep(value, entryName, key) : value;
    }
    return kept;
  };
  const kept = entries.map(({ extra_params, ...entry }) =>
    keep(extra_params ? { ...entry, extra_params } : entry, entry.name),
  );
  return { kept, leftOut };
}

/** `parent` is the key under which this one stands. Every key below an entry's own is a part of the request. */
function reasonToLeaveOut(key: string, parent: string | undefined, fixed: readonly string[]): string | undefined {
  if (parent === "extra_headers") return isPassedHeader(key) ? undefined : MAY_BE_SECRET;
  if (parent !== undefined && reachesOutside(key)) return MAY_BE_SECRET;
  if (key === "weak_model_name" || key === "editor_model_name") return "choose models with -m and --editor-model";
  if (key === "seed") return "it would make all samples alike; use --seed";
  if (["max_retries", "num_retries", "timeout"].includes(key)) return "patchbench sets it";
  return fixed.includes(key.replace(/^use_/, "")) ? "a flag of this run sets it" : undefined;
}
