import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import { distinct, lookUp } from "./grouping.js";

/** The fields of a request besides its text, such as `temperature` and `options.num_ctx`. */
export type Settings = Record<string, unknown>;

/** A value is absent where that side did not send the setting. */
export interface SettingDifference {
  name: string;
  a?: unknown;
  b?: unknown;
}

/** What the protocols call the conversation, and the fields that only say whom to ask and how to answer. */
const NOT_SETTINGS = new Set([
  "messages",
  "system",
  "input",
  "instructions",
  "contents",
  "systemInstruction",
  "system_instruction",
  "prompt",
  "model",
  "stream",
  "stream_options",
]);

/** Reads the settings from a recorded request, so that they are what was sent. `null` where there is none to read. */
export function settingsSent(request: string | undefined, blobs: Blobs): Settings | null {
  if (request === undefined) return null;
  try {
    const body: unknown = JSON.parse(blobText(blobs, request));
    if (!isRecord(body)) return null;
    const fields = Object.entries(body).filter(([name]) => !NOT_SETTINGS.has(name));
    return Object.fromEntries(fields.flatMap(([name, value]) => flatten(name, value)));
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

function flatten(name: string, value: unknown): [string, unknown][] {
  if (!isRecord(value)) return [[name, value]];
  return Object.entries(value).flatMap(([inner, innerValue]) => flatten(`${name}.${inner}`, innerValue));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
