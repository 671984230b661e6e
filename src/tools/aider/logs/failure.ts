import { type EditFailure, type FailedBlock, forwardSlashes } from "./logged-reply.js";

/** The parts of the report that Aider prints, and sends to the model, about edits that failed. */
export const REPORT = {
  unmatched: /^# (\d+) SEARCH\/REPLACE blocks? failed to match!/,
  failedBlock: /^## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in (.+)/,
  advice: "The SEARCH section must exactly match an existing block of lines",
  othersApplied: /^# The other \d+ SEARCH\/REPLACE blocks? were applied|^Note: some hunks did apply/,
  failedHunk: /^UnifiedDiff(NoMatch|NotUnique): hunk failed to apply!/,
  hunkLines: /^(.+) (?:does not contain|contains multiple copies of) these (\d+) (?:exact )?lines/,
  /** Follows an echo of the reply up to the place where parsing stopped. */
  parseError: /^\^\^\^ ((?:Expected|Bad\/missing|Incomplete|Error parsing).*)/,
  /** Of a listing in the `whole` format. */
  noFileName: /^No filename provided before /,
} as const;

/** Reads such a report. `undefined` for any other message. */
export function readFailure(lines: readonly string[]): EditFailure | undefined {
  const [first = ""] = lines;
  const othersApplied = lines.some((line) => REPORT.othersApplied.test(line));
  const count = REPORT.unmatched.exec(first)?.[1];
  if (count) {
    return { blocks: sections(lines, REPORT.failedBlock).map(failedBlock), count: Number(count), othersApplied };
  }
  if (REPORT.failedHunk.test(first)) {
    const blocks = sections(lines, REPORT.failedHunk).map(failedHunk);
    return { blocks, count: blocks.length, othersApplied };
  }
  if (REPORT.noFileName.test(first)) return malformedReply(first);
  const reason = lines.map((line) => REPORT.parseError.exec(line)?.[1]).findLast((found) => found !== undefined);
  return reason === undefined ? undefined : malformedReply(reason);
}

export function malformedReply(reason: string): EditFailure {
  return { blocks: [], count: 0, othersApplied: false, malformed: reason.trim() };
}

function sections(lines: readonly string[], heading: RegExp): string[][] {
  const starts = lines.flatMap((line, at) => (heading.test(line) ? at : []));
  return starts.map((start, index) => lines.slice(start, starts[index + 1]));
}

function failedBlock([heading = "", ...lines]: readonly string[]): FailedBlock {
  const marker = (pattern: RegExp, from: number): number => {
    const at = lines.findIndex((line, index) => index >= from && pattern.test(line.trimEnd()));
    return at === -1 ? lines.length : at;
  };
  const start = marker(/^<{7} SEARCH$/, 0);
  const divider = marker(/^(?:> )*={7}$/, start);
  // A Markdown formatter takes the last marker for quotations, and puts spaces into it.
  const end = marker(/^(?:> ?){7,}REPLACE$/, divider);
  const advice = lines.slice(end + 1);
  const isThere = advice.some((line) => line.startsWith("The REPLACE lines are already in "));
  return {
    path: forwardSlashes(REPORT.failedBlock.exec(heading)?.[1]?.trim() ?? ""),
    search: textOf(lines.slice(start + 1, divider)),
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
  const at = lines.findIndex((line) => REPORT.hunkLines.test(line));
  const [, path = "", count = "0"] = REPORT.hunkLines.exec(lines[at] ?? "") ?? [];
  return {
    path: forwardSlashes(path),
    search: textOf(lines.slice(at + 2, at + 2 + Number(count))),
    hint: lines[0]?.includes("NotUnique") ? "several-matches" : undefined,
  };
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
