import type { Cause } from "../../schema/vocabulary.js";
import { isBlank, sameTexts, trimBlank } from "../document.js";
import type { Reading } from "../reply/edit.js";
import { fenceOn, isClosingFence } from "../reply/fences.js";

/** A block's text with something undone that was done to it on the way. */
export interface Decoded {
  reading: Reading;
  undone: Decoder[];
}

interface Decoder {
  cause: Cause;
  note: string;
  decode(reading: Reading): Reading;
}

const NUMBER = /^\s*(?:L|line )?\d+(?: *[|│:→] ?|[.)] |\t| |$)/i;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", nbsp: "\u00a0" };
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "" };
const MAX_DECODINGS = 24;

const both = (decode: (lines: string[]) => string[]) => (reading: Reading) => ({
  search: decode(reading.search),
  replace: decode(reading.replace),
});
const eachLine = (decode: (line: string) => string) =>
  both((lines) => lines.flatMap((line) => decode(line).split("\n")));

/** A half that has what the escaping would have hidden was not escaped, and stays as it is. */
const escaped = (raw: RegExp, decode: (line: string) => string) =>
  both((lines) => (lines.some((line) => raw.test(line)) ? lines : lines.flatMap((line) => decode(line).split("\n"))));

const DECODERS: Decoder[] = [
  { cause: "markers", note: "The code inside the markers has a fence of its own.", decode: both(unfence) },
  { cause: "line-prefixes", note: "The lines start with line numbers.", decode: withoutNumbers },
  {
    cause: "line-prefixes",
    note: "The lines start with diff marks.",
    decode: (reading) => withoutMarks(reading, /^[-+ ]/),
  },
  {
    cause: "line-prefixes",
    note: "The lines start with diff marks.",
    decode: (reading) => withoutMarks(reading, /^[-+ ] ?/),
  },
  {
    cause: "line-prefixes",
    note: "The lines start with diff marks.",
    decode: (reading) => withoutMarks(reading, /^[-+]/),
  },
  {
    cause: "line-prefixes",
    note: "The lines start with a quotation mark or a bar.",
    decode: both((lines) =>
      lines.every((line) => /^[>│|]|^$/.test(line)) ? lines.map((line) => line.replace(/^(?:> ?|[│|])/, "")) : lines,
    ),
  },
  { cause: "escaping", note: "The text is HTML-escaped.", decode: withoutEntities },
  {
    cause: "escaping",
    note: "Characters are written as their code points.",
    decode: eachLine(unescapeCodePoints),
  },
  {
    cause: "escaping",
    note: "Quotes are escaped with backslashes.",
    decode: unescapeQuotes,
  },
  {
    cause: "escaping",
    note: "Backslashes are doubled.",
    decode: escaped(/(?<!\\)(?:\\\\)*\\[^\\"'`]/, (line) => line.replaceAll("\\\\", "\\")),
  },
  { cause: "escaping", note: "The text is escaped as in a string literal.", decode: eachLine(unescapeString) },
  {
    cause: "escaping",
    note: "The text is escaped as in Markdown.",
    decode: eachLine((line) => line.replace(/\\([_*[\]#<>`|~])/g, "$1")),
  },
];

/** The reading itself, then every decoding that changes SEARCH, with the fewest steps first. */
export function decodingsOf(reading: Reading): Decoded[] {
  const all: Decoded[] = [{ reading, undone: [] }];
  for (const decoder of DECODERS) {
    for (const { reading: earlier, undone } of all.slice(0, MAX_DECODINGS - all.length)) {
      if (undone.some(({ note }) => note === decoder.note)) continue;
      const decoded = decoder.decode(earlier);
      if (!all.some((known) => sameTexts(known.reading.search, decoded.search)))
        all.push({ reading: decoded, undone: [...undone, decoder] });
    }
  }
  return all.sort((a, b) => a.undone.length - b.undone.length);
}

/** The lines inside a fence, where the fence is all there is. */
export function unfence(lines: string[]): string[] {
  const inner = trimBlank(lines);
  const body = inner.slice(1, -1);
  const wrapped = inner.length >= 2 && fenceOn(inner[0] ?? "") && isClosingFence(inner.at(-1) ?? "");
  return wrapped && !body.some(fenceOn) ? body : lines;
}

/** Lines that are numbered one after another, without their numbers. */
export function unnumber(lines: string[]): string[] {
  const numbers = trimBlank(lines).map((line) => Number(/\d+/.exec(NUMBER.exec(line)?.[0] ?? "")?.[0]));
  const counts = numbers.length > 1 && numbers.every((number, at) => number === (numbers[0] ?? 0) + at);
  return counts ? withoutNumbers({ search: lines, replace: [] }).search : lines;
}

function withoutNumbers(reading: Reading): Reading {
  const numbered = reading.search.filter((line) => !isBlank(line));
  if (!numbered.every((line) => NUMBER.test(line))) return reading;
  // Only the separator of the first line counts: code may start with a colon, and new lines often have no number.
  const separator = /\d\s*([|│:→.)])|\d(\t)/
    .exec(NUMBER.exec(numbered[0] ?? "")?.[0] ?? "")
    ?.slice(1)
    .join("");
  const ending = !separator ? "(?: |$)" : separator === "\t" ? "(?:\\t|$)" : ` *[${separator}] ?`;
  const number = separator && "|│".includes(separator) ? "(?:\\d+|[ +])" : "\\d+";
  const prefix = new RegExp(`^ *(?:L|line )?${number}${ending}`, "i");
  const strip = (line: string) => line.replace(prefix, "");
  return eachLine(strip)(reading);
}

function withoutMarks(reading: Reading, mark: RegExp): Reading {
  const { search, replace } = reading;
  const removes = search.some((line) => /^-(?![=>]|-\w)/.test(line));
  const adds = replace.some((line) => /^\+(?!=|\+\w)/.test(line));
  // With nothing removed, SEARCH is all context.
  if (!removes && !(adds && search.every((line) => /^(?:[ +]|$)/.test(line)))) return reading;
  const strip = (lines: string[], other: string) =>
    lines.filter((line) => line[0] !== other).map((line) => line.replace(mark, ""));
  return { search: strip(reading.search, "+"), replace: strip(reading.replace, "-") };
}

/** A REPLACE that has bare what SEARCH escapes was not escaped, and its entities are code. */
function withoutEntities({ search, replace }: Reading): Reading {
  const hidden = new Set(
    search
      .join("")
      .match(/&(?:lt|gt|quot);/g)
      ?.map(unescapeHtml),
  );
  const isBare = [...hidden].some((char) => replace.some((line) => line.includes(char)));
  return { search: search.map(unescapeHtml), replace: isBare ? replace : replace.map(unescapeHtml) };
}

export function unescapeHtml(line: string): string {
  return line.replace(
    /&(?:([a-z]+)|#(\d{1,5})|#x([\da-f]{1,4}));/gi,
    (entity, name?: string, decimal?: string, hex?: string) => {
      if (name) return Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] ?? entity) : entity;
      return String.fromCodePoint(decimal ? Number(decimal) : Number.parseInt(hex ?? "", 16));
    },
  );
}

function unescapeCodePoints(line: string): string {
  return line.replace(/\\u(?!00[0-7])([\da-fA-F]{4})/g, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
}

/** Only the kinds of quote that SEARCH escapes, and only on a line that never has them bare. */
function unescapeQuotes(reading: Reading): Reading {
  const marks = ['"', "'", "`", "$"].filter((mark) => reading.search.some((line) => line.includes(`\\${mark}`)));
  const decode = (lines: string[], mark: string) => {
    const isBare = (line: string) => line.replaceAll(`\\${mark}`, "").includes(mark);
    return lines.map((line) => (isBare(line) ? line : line.split(`\\${mark}`).join(mark)));
  };
  return both((lines) => marks.reduce(decode, lines))(reading);
}

function unescapeString(line: string): string {
  return line.replace(/\\(?:u([\da-fA-F]{4})|([ntr"'\\/]))/g, (_, hex?: string, char = "") =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[char] ?? char),
  );
}
