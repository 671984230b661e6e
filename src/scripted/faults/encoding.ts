import { isListing } from "../draft.js";
import { marked, replaceOf, searchOf } from "../hunks.js";
import { BLOCKS, type Fault, inPieces, inQuotation, misquote, QUOTING, type Wording } from "./fault.js";

export const ESCAPING: Fault = {
  name: "escaping",
  cause: "escaping",
  formats: QUOTING,
  wordings: {
    html: escaped(/&\w+;|&#/, (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")),
    "html-quotes": escaped(/&\w+;|&#/, (text) => text.replaceAll('"', "&quot;").replaceAll("'", "&#39;")),
    "backslash-before-quotes": escaped(/\\/, (text) => text.replaceAll('"', '\\"')),
    "backslash-before-backticks": escaped(/\\/, (text) => text.replaceAll("`", "\\`")),
    "backslash-before-underscores": escaped(/\\/, (text) => text.replaceAll("_", "\\_")),
    "backslashes-doubled": escaped(/\\\\/, (text) => text.replaceAll("\\", "\\\\")),
    "code-points": misquote(
      (text) => text.replace(/[\u0080-\uFFFF]/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`),
      true,
    ),
  },
};

export const LINE_PREFIXES: Fault = {
  name: "line-prefixes",
  cause: "line-prefixes",
  formats: [...BLOCKS, "whole"],
  wordings: {
    "number-and-colon": numbered((line) => `${line}: `),
    "number-and-bar": numbered((line) => `${String(line).padStart(4)} | `),
    "number-and-tab": numbered((line) => `${String(line).padStart(6)}\t`),
    "numbers-in-search-alone": inQuotation((lines, _, { home }) => [
      ...marked(
        "-",
        searchOf(lines).map((text, at) => `${home.from + at + 1}: ${text}`),
      ),
      ...marked("+", replaceOf(lines)),
    ]),
    "map-bars": inQuotation((lines) =>
      searchOf(lines).length > 0 ? lines.map(({ mark, text }) => ({ mark, text: `\u2502${text}` })) : undefined,
    ),
    "diff-marks": inQuotation((lines) => lines.map(({ mark, text }) => ({ mark, text: mark + text }))),
    "diff-marks-on-every-line": inQuotation((lines) => [
      ...marked(
        "-",
        searchOf(lines).map((text) => `-${text}`),
      ),
      ...marked(
        "+",
        replaceOf(lines).map((text) => `+${text}`),
      ),
    ]),
  },
};

/** Text that already holds such escapes could not be read back, and is left alone. */
function escaped(present: RegExp, alter: (text: string) => string): Wording {
  return inQuotation((lines) =>
    lines.some(({ text }) => present.test(text))
      ? undefined
      : lines.map(({ mark, text }) => ({ mark, text: alter(text) })),
  );
}

function numbered(prefix: (line: number) => string): Wording {
  return inPieces((piece) => {
    const search = searchOf(piece.lines);
    const replace = replaceOf(piece.lines);
    if (search.length === 0 && !isListing(piece)) return undefined;
    const counted = (texts: string[]): string[] => texts.map((text, at) => prefix(piece.home.from + at + 1) + text);
    return { ...piece, lines: [...marked("-", counted(search)), ...marked("+", counted(replace))] };
  });
}
