import { hash } from "node:crypto";

/** Logs lose line ends and trailing spaces, so text from them is compared with no whitespace at all. */
export function withoutWhitespace(text: string): string {
  return text.replace(/[\s\x85]+/g, "");
}

/** A short key that is the same for a text in either kind of log, also after a Markdown formatter has added its marks. */
export function textKey(text: string): string {
  return hash("sha1", withoutWhitespace(text).replace(/[>\\*_]/g, ""), "base64");
}
