import { diffArrays } from "diff";
import { foldCharacters } from "../edit/characters.js";
import type { ReadBlock, Span } from "../edit/types.js";
import type { JudgedRound } from "./rounds.js";

/** A block, with the round that it came in. */
export interface SentBlock {
  block: ReadBlock;
  round: JudgedRound;
}

/** Whether a later block is the model's new version of a lost one, so that the lost one is no longer meant. */
export function supersedes(later: SentBlock, lost: SentBlock): boolean {
  if (!later.block.extracted || later.block.causes.includes("no-change")) return false;
  if (sameChange(later.block, lost.block)) return true;
  const path =
    lost.block.path ?? (lost.round.context.editable.length === 1 ? lost.round.context.editable[0] : undefined);
  if (path === undefined || path !== later.block.path) return false;
  if (later.block.kind === "whole-file") return true;
  if (!lost.block.span || !later.block.span || lost.block.kind === "whole-file") return false;
  const carry = lineCarrier(lost.round.context.files[path] ?? "", later.round.context.files[path] ?? "");
  const was = carry(lost.block.span);
  const now = later.block.span;
  const samePlace = overlap(was, now) * 2 > Math.max(was.end - was.start, now.end - now.start);
  return samePlace || overlap(carry(changedLines(lost.block, lost.block.span)), changedLines(later.block, now)) > 0;
}

/** Most of the lines that the lost block brings, or else takes away, the later one brings or takes away too. */
function sameChange(later: ReadBlock, lost: ReadBlock): boolean {
  const lostSearch = tellingLines(lost.search);
  const lostReplace = tellingLines(lost.replace);
  const laterSearch = tellingLines(later.search);
  const laterReplace = tellingLines(later.replace);
  const added = [...lostReplace].filter((line) => !lostSearch.has(line));
  const removed = [...lostSearch].filter((line) => !lostReplace.has(line));
  const most = (lines: string[], holds: (line: string) => boolean): boolean =>
    lines.filter(holds).length * 2 > lines.length;
  // The same line may be wanted in two places, which two blocks that were both placed can show.
  if (lost.extracted && (lost.path !== later.path || (lost.span && later.span && removed.length > 0))) return false;
  if (added.length > 0) return most(added, (line) => laterReplace.has(line) && !laterSearch.has(line));
  return most(removed, (line) => laterSearch.has(line) && !laterReplace.has(line));
}

/** Lines with words in them, without their spacing, escapes and look-alikes. */
function tellingLines(text: string): Set<string> {
  const lines = text.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  return new Set(lines.map((line) => foldCharacters(line).replace(/[\s\\]+/g, "")));
}

/** The span without the context at its ends. An insertion counts as the line that it comes before. */
function changedLines({ search, replace }: ReadBlock, span: Span): Span {
  const [old, next] = [search, replace].map((text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => line.trim()),
  ) as [string[], string[]];
  const shortest = Math.min(old.length, next.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && old[head] === next[head]) head += 1;
  while (head + tail < shortest && old.at(-1 - tail) === next.at(-1 - tail)) tail += 1;
  return { start: span.start + head, end: Math.max(span.end - tail, span.start + head + 1) };
}

function overlap(a: Span, b: Span): number {
  return Math.min(a.end, b.end) - Math.max(a.start, b.start);
}

/** Finds lines of one version of a file in a later version. */
function lineCarrier(from: string, to: string): (span: Span) => Span {
  if (from === to) return (span) => span;
  const parts = diffArrays(from.split(/\r?\n/), to.split(/\r?\n/), { maxEditLength: 2000 }) ?? [];
  const carry = (line: number): number => {
    let old = 0;
    let now = 0;
    for (const { added, removed, count } of parts) {
      if (!added && line < old + count) return removed ? now : now + line - old;
      if (!added) old += count;
      if (!removed) now += count;
    }
    return now + line - old;
  };
  return ({ start, end }) => ({ start: carry(start), end: carry(Math.max(start, end - 1)) + 1 });
}
