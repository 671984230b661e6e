import { indentOf, isBlank, sharedIndent } from "../change.js";
import { type Line, marked, replaceOf, searchOf } from "../hunks.js";
import { EVERY, type Fault, inQuotation, misquote, QUOTING, retouched, type Wording } from "./fault.js";

export const INDENTATION: Fault = {
  name: "indentation",
  cause: "indentation",
  formats: QUOTING,
  wordings: {
    "flush-left": inQuotation((lines) => {
      const shared = sharedIndent(lines.map(({ text }) => text));
      return reindented(lines, (indent) => indent.slice(shared.length));
    }),
    "one-level-deeper": inQuotation((lines, _, { change }) =>
      reindented(lines, (indent) => unitOf(change.before) + indent),
    ),
    "two-spaces-a-level": withUnit("  "),
    "four-spaces-a-level": withUnit("    "),
    tabs: withUnit("\t"),
    "first-line-flush-left": inQuotation(([first, ...rest]) =>
      first?.mark === " " && searchOf(rest).length > 0
        ? [{ ...first, text: first.text.trimStart() }, ...rest]
        : undefined,
    ),
    "search-alone-flush-left": inQuotation((lines) => {
      const search = searchOf(lines);
      const flush = search.map((text) => text.slice(sharedIndent(search).length));
      return [...marked("-", flush), ...marked("+", replaceOf(lines))];
    }),
    "one-line-off": misquote((text) => (text.startsWith("  ") && !isBlank(text) ? text.slice(1) : text)),
  },
};

export const TRAILING_SPACE: Fault = {
  name: "trailing-space",
  cause: "trailing-space",
  formats: QUOTING,
  wordings: {
    added: misquote((text, random) => (isBlank(text) ? text : text + random.pick([" ", "  ", "\t"]))),
    dropped: misquote((text) => text.trimEnd(), true),
    "on-blank-lines": misquote((text) => (text === "" ? "    " : text), true),
  },
};

export const BLANK_LINES: Fault = {
  name: "blank-lines",
  cause: "blank-lines",
  formats: QUOTING,
  wordings: {
    "one-dropped": misquote((text) => (isBlank(text) ? [] : text)),
    "all-dropped": misquote((text) => (isBlank(text) ? [] : text), true),
    added: misquote((text) => [text, ""]),
    "added-before-search": inQuotation((lines) => [...marked("-", [""]), ...lines]),
  },
};

export const LINE_ENDINGS: Fault = {
  name: "line-endings",
  cause: "trailing-space",
  formats: EVERY,
  wordings: {
    "crlf-throughout": (draft) => retouched(draft, (text) => text.replaceAll("\n", "\r\n")),
    "crlf-in-quoted-lines": misquote((text) => `${text}\r`, true),
  },
};

function withUnit(unit: string): Wording {
  return inQuotation((lines, _, { change }) => {
    const own = unitOf(change.before);
    // The new lines of a file that mixes tabs and spaces would have no one right indentation.
    if (lines.some(({ text }) => indentOf(text).includes(own === "\t" ? "  " : "\t"))) return undefined;
    return reindented(lines, (indent) => indent.replaceAll(own, unit));
  });
}

function reindented(lines: Line[], alter: (indent: string) => string): Line[] {
  return lines.map(({ mark, text }) => ({
    mark,
    text: isBlank(text) ? text : alter(indentOf(text)) + text.slice(indentOf(text).length),
  }));
}

/** One level of the file's indentation. The single space before a comment's star is none. */
function unitOf(lines: string[]): string {
  const indents = lines.filter((line) => !isBlank(line)).map(indentOf);
  return indents.find((indent) => indent !== "" && indent !== " ") ?? "  ";
}
