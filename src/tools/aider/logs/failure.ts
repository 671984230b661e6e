import { type FailedBlock, type Failure, forwardSlashes } from "./exchange.js";

export const UNMATCHED = /^# (\d+) SEARCH\/REPLACE blocks? failed to match!/;
export const UNMATCHED_END = "The SEARCH section must exactly match an existing block of lines";
export const OTHERS_APPLIED = /^# The other \d+ SEARCH\/REPLACE blocks? were applied|^Note: some hunks did apply/;
export const FAILED_HUNK = /^UnifiedDiff(NoMatch|NotUnique): hunk failed to apply!/;
export const HUNK_LINES = /^(.+) (?:does not contain|contains multiple copies of) these (\d+) (?:exact )?lines/;
/** Follows an echo of the reply up to the place where parsing stopped. */
export const PARSE_ERROR = /^\^\^\^ ((?:Expected|Bad\/missing|Incomplete|Error parsing).*)/;

const FAILED_BLOCK = /^## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in (.+)/;
const NO_NAME = /^No filename provided before /;

/** Reads the message that Aider prints, and sends to the model, about edits that failed. `undefined` for any other. */
export function readFailure(lines: readonly string[]): Failure | undefined {
  const [first = ""] = lines;
  const othersApplied = lines.some((line) => OTHERS_APPLIED.test(line));
  const count = UNMATCHED.exec(first)?.[1];
  if (count) return { blocks: sections(lines, FAILED_BLOCK).map(failedBlock), count: Number(count), othersApplied };
  if (FAILED_HUNK.test(first)) {
    const blocks = sections(lines, FAILED_HUNK).map(failedHunk);
    return { blocks, count: blocks.length, othersApplied };
  }
  const stop = lines.findLast((line) => PARSE_ERROR.test(line));
  const malformed = stop?.slice(4) ?? (NO_NAME.test(first) ? first : undefined);
  return malformed === undefined ? undefined : malformedReply(malformed);
}

export function malformedReply(reason: string): Failure {
  return { blocks: [], count: 0, othersApplied: false, malformed: reason.trim() };
}

function sections(lines: readonly string[], heading: RegExp): string[][] {
  const starts = lines.flatMap((line, at) => (heading.test(line) ? at : []));
  return starts.map((start, index) => lines.slice(start, starts[index + 1]));
}

function failedBlock([heading = "", , ...lines]: readonly string[]): FailedBlock {
  const marker = (text: string, from: number): number => {
    const at = lines.findIndex((line, index) => index >= from && line.trimEnd() === text);
    return at === -1 ? lines.length : at;
  };
  const divider = marker("=======", 0);
  const end = marker(">>>>>>> REPLACE", divider);
  const advice = lines.slice(end + 1);
  const isThere = advice.some((line) => line.startsWith("The REPLACE lines are already in "));
  return {
    path: forwardSlashes(FAILED_BLOCK.exec(heading)?.[1]?.trim() ?? ""),
    search: textOf(lines.slice(0, divider)),
    replace: textOf(lines.slice(divider + 1, end)),
    excerpt: excerptIn(advice),
    hint: isThere ? "replace-is-there" : undefined,
  };
}

function excerptIn(advice: readonly string[]): string | undefined {
  const question = advice.findIndex((line) => line.startsWith("Did you mean to match some of these actual lines"));
  if (question === -1) return undefined;
  const [fence = "", ...lines] = advice.slice(question + 2);
  const end = lines.findLastIndex((line) => line.trimEnd() === fence.trimEnd().replace("<", "</"));
  return end > 0 ? textOf(lines.slice(0, end)) : undefined;
}

function failedHunk(lines: readonly string[]): FailedBlock {
  const at = lines.findIndex((line) => HUNK_LINES.test(line));
  const [, path = "", count = "0"] = HUNK_LINES.exec(lines[at] ?? "") ?? [];
  return {
    path: forwardSlashes(path),
    search: textOf(lines.slice(at + 2, at + 2 + Number(count))),
    hint: lines[0]?.includes("NotUnique") ? "several-matches" : undefined,
  };
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
