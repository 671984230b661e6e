import { indentOf, isBlank, type Lines } from "../lines.js";
import { type Edit, type Parsed, plainEdit, type Scan } from "./edit.js";
import { endOfLongText, fenceOn, isClosingFence } from "./fences.js";
import { nameOnLine } from "./names.js";

const STARTS_CODE =
  /^\s*(?:(?:export |default |pub |async |public |static )*(?:function\*? ?\w+ ?\(|def \w+\(|class \w+.*[:{]$|func .*\{$|fn \w+|(?:const|let|var) \w+ =)|import [\w{*"].*[\w;"']$|from [\w.]+ import |package \w+;?$|#include |[A-Z_]+ = \S|@\w[\w.]*(?:\(.*\))?$|"""|\/\*\*)/;
/** A sentence, an item of a list or a heading, in any language. No line of code starts and ends as these do. */
const SENTENCE =
  /^(?!\w+: [\w.[\], |]+ = )(?:\p{Lu}[\p{L}']*(?:[,.!:]?$|[,.!:]? [^=:])|\p{Lo}|(?:[-*]|\d+\.) \S|\*\*|`)(?!.*[;{}([]$)/u;
const LOWER_CASE_SENTENCE =
  /^(?!(?:import|from|export|for|if|while|with|assert|public|private)\b)[a-z']+,?(?: [a-z']+,?){3}/;
const ONLY_A_TAG = /^(?:<\/[\w:]+>|\[\/[A-Z]+\])+\s*$/;
const MAX_LENGTH = 400;

/** Code with no fence: it starts with a definition or an import, or just below a file's name. */
export function parseBareCode(scan: Scan, at: number): Parsed | undefined {
  const { lines, isKnown } = scan;
  const line = lines[at] ?? "";
  if (line.length > MAX_LENGTH || isBlank(line)) return undefined;
  const followsName = isKnown(lines[at - 1]?.trim() ?? "") && /^\s*(?:[{([]|\/\/|#!)/.test(line);
  if (!followsName && !STARTS_CODE.test(line)) return undefined;
  const name = scan.label();
  const endsCode = (text: string, index: number): boolean =>
    indentOf(text).length < indentOf(line).length ||
    fenceOn(text) !== undefined ||
    scan.markers[index]?.weak === false ||
    (!/^\s/.test(text) && isLabel(text, scan));
  const end = endOfCode(lines, at, endsCode);
  const code = lines.slice(at, end);
  // With markers after it, it is the first half of a block whose opening is missing.
  if (scan.markers[end] || (!name && code.length < 2)) return undefined;
  const edit = plainEdit("listing", "bare", code, name);
  edit.faults.push({ cause: "markers", note: "The code has no fence." });
  // A fence just after it closes one that was never opened.
  return { edits: [edit], next: isClosingFence(lines[end] ?? "") ? end + 1 : end };
}

/** Statements between backticks in a reply that has no other code. Those that quote the `sources` are no news. */
export function inlineCode(answer: string, sources: readonly string[]): Edit[] {
  const prose = answer.split("```").filter((_, at) => at % 2 === 0);
  const spans = prose.flatMap((text) => text.split("`").filter((_, at) => at % 2 === 1));
  const statements = spans.filter((span) => /^(?:return|if|for|while) \S.*[^\w\s]|^[\w.]+ [-+*]?= \S/.test(span));
  const news = statements.filter((span) => !sources.some((source) => source.includes(span)));
  return news.length > 0 ? [plainEdit("unread", "bare", news)] : [];
}

/** The line after the last of some code that has nothing to close it. */
export function endOfCode(lines: Lines, start: number, ends = (_line: string, _at: number): boolean => false): number {
  let end = start;
  for (let at = start; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (isBlank(line)) continue;
    const isProse = [SENTENCE, LOWER_CASE_SENTENCE, ONLY_A_TAG].some((pattern) =>
      pattern.test(line.slice(0, MAX_LENGTH)),
    );
    if (at > start && (isProse || ends(line, at))) break;
    at = endOfLongText(lines, at, () => false);
    end = at + 1;
  }
  return end;
}

function isLabel(line: string, { isKnown }: Scan): boolean {
  const name = nameOnLine(line, isKnown);
  return name !== undefined && isKnown(name.text);
}
