import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A user's file as text: UTF-8, or what its byte order mark says. The mark is left out. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
