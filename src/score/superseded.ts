import { changesNothing } from "../edit/delivery.js";
import { differences, followSpan, similarity } from "../edit/difference.js";
import { type Lines, linesOf, substanceOf } from "../edit/lines.js";
import type { Rewrite } from "../edit/parse/edit.js";
import { textIn } from "../edit/readings/workspace.js";
import { THRESHOLDS } from "../edit/thresholds.js";
import type { ReadBlock, Span } from "../edit/types.js";
import { definedNames, definitionAround } from "../syntax/names.js";
import type { JudgedRound } from "./round.js";

const IMPORT = /^(?:import|from|use|#include)/;

/** A block, with the round that it came in. */
export interface SentBlock {
  block: ReadBlock;
  round: JudgedRound;
}

/** Whether a later block is the model's new version of a lost one, so that the lost one is no longer meant. */
export function supersedes(later: SentBlock, lost: SentBlock): boolean {
  if (!later.block.extracted || (changesNothing(later.block) && later.block.causes.includes("no-change"))) return false;
  if (makesSameChange(later.block, lost.block) && !addToTwoDefinitions(later, lost)) return true;
  const { editable } = lost.round.context;
  const path = lost.block.path ?? (editable.length === 1 ? editable[0] : undefined);
  if (path === undefined || path !== later.block.path) return false;
  if (later.block.kind === "whole-file") return true;
  // A file has room for only one top-level definition of a name, wherever each block puts it.
  const lostNames = namesAddedBy(lost.block, /^\S/);
  if (lostNames.length > 0 && lostNames.every((name) => namesAddedBy(later.block, /^\S/).includes(name))) return true;
  const { span } = lost.block;
  const now = later.block.span;
  if (!span || !now || lost.block.kind === "whole-file" || lost.block.match === "empty") return false;
  const linesAt = ({ round }: SentBlock): string[] => linesOf(textIn(round.context.files, path) ?? "");
  const follow = (lines: Span): Span => followSpan(lines, linesAt(lost), linesAt(later));
  const was = follow(span);
  const samePlace = overlap(was, now) * 2 > Math.max(was.end - was.start, now.end - now.start);
  // Which lines an unreadable block changes is a guess, so an insertion among them shows nothing.
  const changed = changedLines(later.block, now).filter(({ start, end }) => lost.block.extracted || end > start);
  const meets = (lines: Span): boolean => changed.some((other) => overlap(lines, withLineBelow(other)) > 0);
  return samePlace || changedLines(lost.block, span).map(withLineBelow).map(follow).some(meets);
}

/** Most of the lines that the lost block brings, or else takes away, the later one brings or takes away too. */
function makesSameChange(later: ReadBlock, lost: ReadBlock): boolean {
  const was = changeOf(lost);
  const now = changeOf(later);
  // The same line may be wanted in two places, which two blocks that both have a place can show.
  const isAmongOthers = now.added.length > 2 * was.added.length && !was.added.every((key) => IMPORT.test(key));
  const mayBeElsewhere = lost.span && later.span && (isAmongOthers || (lost.extracted && was.removed.length > 0));
  if (mayBeElsewhere || (lost.extracted && lost.path !== later.path)) return false;
  // A block that misquoted the file is sent again with its names mended.
  const isAlike = (a: string, b: string): boolean =>
    a === b || (!lost.extracted && similarity(a, b) >= THRESHOLDS.sameCode);
  const side = was.added.length > 0 ? "added" : "removed";
  return was[side].filter((line) => now[side].some((other) => isAlike(line, other))).length * 2 > was[side].length;
}

/** Two functions may both be meant to gain the same lines, such as a guard. */
function addToTwoDefinitions(later: SentBlock, lost: SentBlock): boolean {
  const [now, was] = [later, lost].map(definitionAddedTo);
  return now !== undefined && was !== undefined && now !== was;
}

function definitionAddedTo({ block: { path, span, change, extracted, causes }, round }: SentBlock): string | undefined {
  if (path === null || !span || !change || !extracted || causes.includes("ambiguous")) return undefined;
  const known = new Set(substanceOf(change.search));
  const firstNew = change.replace.findIndex((line) => substanceOf([line]).some((key) => !known.has(key)));
  if (firstNew < 0) return undefined;
  const above = linesOf(textIn(round.context.files, path) ?? "").slice(0, span.start);
  return definitionAround([...above, ...change.replace.slice(0, firstNew + 1)]);
}

/** Whether a later block adds again what an earlier one added: the same lines at the same text, or the same definition. */
export function addsAgain(later: ReadBlock, earlier: ReadBlock): boolean {
  if (later.path !== earlier.path || !later.placed) return false;
  if (later.search === earlier.search && makesSameChange(later, earlier)) return true;
  const names = namesAddedBy(later, /\S/);
  return namesAddedBy(earlier, /\S/).some((name) => names.includes(name));
}

function namesAddedBy({ search, replace }: ReadBlock, line: RegExp): string[] {
  const namesIn = (text: string): Set<string> => definedNames(linesOf(text).filter((each) => line.test(each)));
  const old = namesIn(search);
  return [...namesIn(replace)].filter((name) => !old.has(name));
}

/** Lines with words in them, without their spacing, escapes and look-alikes. */
function changeOf(block: ReadBlock): Record<"added" | "removed", string[]> {
  const { search, replace } = halvesOf(block);
  const keysOf = (lines: Lines): Set<string> => new Set(substanceOf(lines.map((line) => line.replaceAll("\\", ""))));
  const before = keysOf(search);
  const after = keysOf(replace);
  return { added: [...after].filter((key) => !before.has(key)), removed: [...before].filter((key) => !after.has(key)) };
}

/** The stretches of a block's span that it changes. */
function changedLines(block: ReadBlock, span: Span): Span[] {
  const { search, replace } = halvesOf(block);
  const trimmed = (lines: Lines): Lines => lines.map((line) => line.trim());
  return differences(trimmed(search), trimmed(replace)).map(({ start, end }) => ({
    start: span.start + start,
    end: span.start + end,
  }));
}

/** An insertion counts as the line that it comes before. */
function withLineBelow({ start, end }: Span): Span {
  return { start, end: Math.max(end, start + 1) };
}

/** As they stand in the file, or as the model wrote them where the block has no place. */
function halvesOf({ change, search, replace }: ReadBlock): Rewrite {
  return change ?? { search: linesOf(search.trimEnd()), replace: linesOf(replace.trimEnd()) };
}

function overlap(a: Span, b: Span): number {
  return Math.min(a.end, b.end) - Math.max(a.start, b.start);
}
