import { hash } from "node:crypto";

/** Logs lose line ends and trailing spaces, so text from them is compared with no whitespace at all. */
export function withoutWhitespace(text: string): string {
  return text.replace(/[\s\x85]+/g, "");
}

/** A short key that is the same for a text in either kind of log, also after a Markdown formatter has added its marks. */
export function textKey(text: string): string {
  return hash("sha1", withoutWhitespace(text).replace(/[>\\*_]/g, ""), "base64");
}

/**
 * The lines of `text` that `other` lacks, whatever their spacing. With `inPart`, a line is also found inside a longer
 * one, as behind the mark of a diff.
 */
export function linesMissingFrom(other: string, text: string, { inPart = false } = {}): string[] {
  const lines = new Set(other.split("\n").map(withoutWhitespace));
  const joined = inPart ? withoutWhitespace(other) : "";
  return text.split("\n").filter((line) => {
    const bare = withoutWhitespace(line);
    return bare !== "" && !lines.has(bare) && !joined.includes(bare);
  });
}
