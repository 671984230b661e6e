import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A user's file as text: UTF-8, or what its byte order mark says. The mark is left out. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The same for a file that is read in pieces, given its first piece. */
export function decoderFor(start: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? "utf-8");
}
