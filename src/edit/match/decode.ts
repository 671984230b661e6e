import type { Evidence } from "../../schema/block.js";
import type { Cause } from "../../schema/vocabulary.js";
import { languageOf } from "../../syntax/languages.js";
import { isBlank, isOddlyIndented, keyOf, type Lines, sameLines, trimBlank } from "../lines.js";
import type { Rewrite } from "../parse/edit.js";
import { unfence } from "../parse/fences.js";
import { unescapeString } from "../parse/fields.js";
import { isComment } from "../placeholder.js";
import { contrast } from "./evidence.js";
import { keyed } from "./place.js";

/** Something that a model does to a block's text, and how to undo it. */
interface Decoder {
  cause: Cause;
  note: string;
  /** What it leaves in a line. */
  sign: RegExp;
  /** Undoes it in one half of the block. `search` is the other, or the same. */
  decode(lines: Lines, search: Lines, file: Lines): Lines;
}

const NUMBER = /^ *(?:L|line )?\d+(?: *[|│:→] ?|[.)] |\t| |$)/i;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", nbsp: "\u00a0" };

const DECODERS: Decoder[] = [
  { cause: "markers", note: "The code inside the markers has a fence of its own.", sign: /^\s*```/, decode: unfence },
  { cause: "line-prefixes", note: "The lines start with line numbers.", sign: NUMBER, decode: withoutNumbers },
  prefixed("diff marks", /^[-+](?!=)/, /^[-+ ]/),
  prefixed("diff marks", /^[-+] /, /^[-+ ] ?/),
  prefixed("diff marks", /^[-+](?!=)/, /^[-+](?!=)/),
  prefixed("a quotation mark or a bar", /^[>│|]/, /^(?:> ?|[│|])/),
  escaped("as in HTML", /&(?:lt|gt|amp|quot|#\d+);/, unescapeHtml, (search) =>
    /&[lg]t;/.test(search) ? /[<>]/ : undefined,
  ),
  escaped("as code points", /\\u(?!00[0-7])[\da-f]{4}/i, (line) =>
    line.replace(/\\u(?!00[0-7])[\da-f]{4}/gi, unescapeString),
  ),
  ...['"', "'", "`"].map((quote) =>
    escaped("with backslashes before quotes", new RegExp(`\\\\${quote}`), (line) =>
      line.replaceAll(`\\${quote}`, "").includes(quote) ? line : line.replaceAll(`\\${quote}`, quote),
    ),
  ),
  escaped(
    "by doubling backslashes",
    /\\\\/,
    (line) => line.replaceAll("\\\\", "\\"),
    () => /(?<!\\)(?:\\\\)*\\[^\\"'`]/,
  ),
  escaped("with a tokenizer's signs for spaces", /^[▁Ġ]/, (line) => line.replace(/[▁Ġ]/g, " ")),
  escaped("as in a string literal", /\\[nt]/, unescapeString),
  escaped("as in Markdown", /\\[_*[\]#<>|~$]/, (line) => line.replace(/\\([_*[\]#<>|~$])/g, "$1")),
];

/**
 * A block without the line numbers, diff marks and escapes that a model put on it. The file is the judge: a decoder
 * is used if more of SEARCH is then in the file, or if no less is, and the file has neither SEARCH nor a sign of
 * what the decoder undoes.
 */
export function decode(written: Rewrite, file: Lines): { rewrite: Rewrite; evidence: Evidence[] } {
  let rewrite = written;
  const evidence: Evidence[] = [];
  for (const note of new Set(DECODERS.map((decoder) => decoder.note))) {
    const { search, replace } = rewrite;
    const options = DECODERS.filter(
      (decoder) => decoder.note === note && [...search, ...replace].some((line) => decoder.sign.test(line)),
    )
      .map((decoder) => ({ decoder, search: decoder.decode(search, search, file) }))
      .filter((option) => !sameLines(option.search, search));
    if (options.length === 0) continue;
    const keys = new Set(keyed(file).keys);
    const exact = new Set(file.filter((line) => !isBlank(line)));
    const fitOf = (lines: Lines): number =>
      lines.reduce((sum, line) => sum + Number(keys.has(keyOf(line))) + Number(exact.has(line)) / 100, 0);
    const [best] = options.sort((a, b) => fitOf(b.search) - fitOf(a.search));
    if (!best) continue;
    const gain = fitOf(best.search) - fitOf(search);
    const isFilesOwn =
      file.some((line) => best.decoder.sign.test(line)) ||
      keyed(file)
        .keys.join("")
        .includes(keyOf(search.join("")));
    if (gain < 0 || (gain === 0 && isFilesOwn)) continue;
    const row = Math.max(
      0,
      search.findIndex((line, at) => line !== best.search[at]),
    );
    const real = best.search[row] ?? "";
    const line = file.findIndex((each) => keyOf(each) === keyOf(real));
    const { cause } = best.decoder;
    evidence.push(line < 0 ? { cause, note } : contrast(cause, note, line, file[line] ?? "", search[row] ?? ""));
    rewrite = { search: best.search, replace: best.decoder.decode(replace, search, file) };
  }
  return { rewrite, evidence };
}

const ANSWER_TAG = /^<(solution|answer|code|content|response|output)>$/i;

/** New code without the faults that SEARCH gives no sign of. `old` is the code that it replaces. */
export function decodeNewCode(
  path: string,
  written: Lines,
  old: Lines,
  file: Lines,
): { lines: Lines; evidence: Evidence[] } {
  const evidence: Evidence[] = [];
  let lines = written;
  const undo = (cause: Cause, note: string, decoded: Lines, sign?: RegExp): void => {
    if (sameLines(decoded, lines) || file.some((line) => sign?.test(line))) return;
    evidence.push({ cause, note });
    lines = decoded;
  };
  const isProgram = languageOf(path) !== undefined;
  if (isProgram) undo("markers", "The new code has a fence of its own.", unfence(lines), /```/);
  const [, tag] = ANSWER_TAG.exec(trimBlank(lines)[0] ?? "") ?? [];
  if (isProgram && tag && trimBlank(lines).at(-1) === `</${tag}>`)
    undo("markers", "The new code is wrapped in a tag.", trimBlank(lines).slice(1, -1));
  // A comment that names the file may stand above the first number.
  const numbered = trimBlank(lines).filter((line, at) => at > 0 || !isComment(line));
  const numbers = numbered.map((line) => Number(/\d+/.exec(NUMBER.exec(line)?.[0] ?? "")?.[0]));
  const counts = numbers.length > 1 && numbers.every((number, at) => number === (numbers[0] ?? 0) + at);
  // Elsewhere, lines that start with `1.` or `1` and a tab are a list or a table.
  if (counts && (isProgram || /^(?: +\d|\d+ ?[:|])/.test(numbered[0] ?? ""))) {
    undo("line-prefixes", "The new lines start with line numbers.", withoutNumbers(lines, numbered));
  }
  if (!isProgram) return { lines, evidence };
  const quoted = new Set(old);
  const added = lines.filter((line) => !quoted.has(line) && !isBlank(line));
  if (added.some((line) => line.startsWith("+")) && added.every((line) => /^(?:\+(?!=|\+\w)|-)/.test(line))) {
    // Where every quoted line has an odd space, that is a mark too, and the new lines must line up with it.
    const mark = old.every((line) => isBlank(line) || isOddlyIndented(line)) && old.length > 0 ? " " : "";
    const unmarked = lines.filter((line) => !line.startsWith("-")).map((line) => line.replace(/^\+/, mark));
    undo("line-prefixes", "The new lines start with diff marks.", unmarked, /^[-+]/);
  }
  if (!added.some((line) => /(?<!\\)_/.test(line)) && !old.some((line) => line.includes("\\_"))) {
    const unescaped = lines.map((line) => line.replaceAll("\\_", "_"));
    undo("escaping", "The new code is escaped as in Markdown.", unescaped, /\\_/);
  }
  const hasEscapedOperator = (line: string): boolean => /^[^"'`#/]* (?:&[lg]t;=?|[-=]&gt;|&amp;&amp;) /.test(line);
  if (
    !lines.some((line) => /[<>]/.test(line)) &&
    added.some((line) => hasEscapedOperator(line) || quoted.has(unescapeHtml(line)))
  ) {
    undo("escaping", "The new code is escaped as in HTML.", lines.map(unescapeHtml), /&(?:lt|gt|amp);|<\//);
  }
  return { lines, evidence };
}

/** Each half drops the lines that are marked as belonging to the other. */
function prefixed(what: string, sign: RegExp, prefix: RegExp): Decoder {
  const decode = (lines: Lines, search: Lines): Lines =>
    lines
      .filter((line) => !(prefix.test(line) && line.startsWith(lines === search ? "+" : "-")))
      .map((line) => line.replace(prefix, ""));
  return { cause: "line-prefixes", note: `The lines start with ${what}.`, sign, decode };
}

/** A half that has `bare` what the escaping would have hidden was not escaped, and neither was a line that the file has. */
function escaped(
  how: string,
  sign: RegExp,
  undo: (line: string) => string,
  bare?: (search: string) => RegExp | undefined,
): Decoder {
  const decode = (lines: Lines, search: Lines, file: Lines): Lines => {
    if (bare?.(search.join("\n"))?.test(lines.join("\n"))) return lines;
    const known = new Set(keyed(file).keys);
    return lines.flatMap((line) => (known.has(keyOf(line)) ? line : undo(line).split("\n")));
  };
  return { cause: "escaping", note: `The text is escaped ${how}.`, sign, decode };
}

/** Only the separator of SEARCH's first line counts: code may start with a colon, and new lines often have no number. */
function withoutNumbers(lines: Lines, search: Lines): Lines {
  const numbered = search.filter((line) => !isBlank(line));
  if (!numbered.every((line) => NUMBER.test(line))) return lines;
  const separator = /[|│:→.)\t]/.exec(NUMBER.exec(numbered[0] ?? "")?.[0] ?? "")?.[0];
  const ending = !separator ? "(?: |$)" : separator === "\t" ? "(?:\\t|$)" : ` *[${separator}] ?`;
  const prefix = new RegExp(`^ *(?:L|line )?${separator === "|" ? "(?:\\d+|[ +])" : "\\d+"}${ending}`, "i");
  return lines.map((line) => line.replace(prefix, ""));
}

function unescapeHtml(line: string): string {
  return line.replace(/&(?:(lt|gt|amp|quot|apos|nbsp)|#(\d{1,5}|x[\da-f]{1,4}));/g, (_, name?: string, code = "") =>
    name ? (ENTITIES[name] ?? "") : String.fromCodePoint(Number(code.replace("x", "0x"))),
  );
}
