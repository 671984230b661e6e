import type { Blobs } from "../schema/blobs.js";
import type { JsonObject } from "../schema/job.js";
import type { Exchange } from "../schema/recording.js";
import { isJsonObject } from "./request.js";

/** The fields in which the protocols carry the prompt and the model's name, and those that only ask for token counts. */
const NOT_SETTINGS = new Set(
  "model messages system prompt input inputs instructions contents system_instruction systemInstruction message chat_history images stream_options".split(
    " ",
  ),
);

/** Where Ollama, Gemini and Bedrock keep what other protocols have at the top. */
const GROUPS = new Set(["options", "generationConfig", "inferenceConfig"]);

/** The settings with which a request reached the server, under the provider's own names. */
export function settingsSent(exchange: Exchange, blobs: Blobs): JsonObject {
  return exchange.sent ?? settingsIn(JSON.parse(blobs.get(exchange.request).toString()));
}

export function settingsIn(request: JsonObject): JsonObject {
  const settings: JsonObject = {};
  for (const [name, value] of Object.entries(request)) {
    if (GROUPS.has(name) && isJsonObject(value)) Object.assign(settings, value);
    else if (!NOT_SETTINGS.has(name)) settings[name] = value;
  }
  return settings;
}
