import { isBlank, trimBlank } from "../document.js";
import type { Edit } from "./edit.js";
import { nameOnLine } from "./names.js";

const STARTS_CODE =
  /^(?:(?:export |pub |async |public |static )*(?:function\*? ?\w+ ?\(|def \w+\(|class \w+.*[:{]$|func .*\{$|fn \w+|const \w+ =)|import [\w{*"].*[\w;"']$|from [\w.]+ import |package \w+;?$|#include )/;

/** A reply that is code from some line on, with no fence at all. */
export function unfencedCode(lines: readonly string[], isKnown: (path: string) => boolean): Edit[] {
  const named = lines.findIndex((line) => isKnown(line.trim()));
  const start = lines.findIndex((line) => line.length < 400 && STARTS_CODE.test(line));
  const follows = named >= 0 && (named < start || (start < 0 && /^\s*[{([]/.test(lines[named + 1] ?? "")));
  if (!follows && start < 0) return [];
  const lead = lines.slice(0, follows ? named + 1 : start);
  const replace = withoutClosingProse(trimBlank(lines.slice(lead.length)), false);
  return [
    {
      kind: "listing",
      name: nameOnLine(trimBlank(lead).at(-1) ?? "", isKnown),
      readings: [{ search: [], replace }],
      faults: [{ cause: "markers", note: "The code has no fence." }],
      language: "",
      lead: lead.slice(-3).join("\n").trim().slice(-2000),
    },
  ];
}

/** Code whose fence never closes, without the sentences that follow it. */
export function withoutClosingProse(code: readonly string[], prose: boolean): string[] {
  const isSentence = (line: string) =>
    /^(?:[A-Z][a-z']*,? (?:[^\s=]+ ){2,}\S*[.:!]|(?:[-*]|\d+\.) [A-Z*`].*)$/.test(line);
  return code.slice(0, code.findLastIndex((line) => !isBlank(line) && (prose || !isSentence(line))) + 1);
}
