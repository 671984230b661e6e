import { diffArrays } from "diff/lib/diff/array.js";
import { distance } from "fastest-levenshtein";
import type { Span } from "./types.js";

/** Items `start` to `end` of the old list give way to items `from` to `to` of the new one. */
export interface Difference extends Span {
  from: number;
  to: number;
}

type List = readonly string[];

/** The diff takes quadratic time, so past this many edits a stretch is split at a line that both sides have once. */
const MAX_EDITS = 300;
const MAX_COMPARED_CHARACTERS = 400;

/** The differences that turn one list into the other, in order. */
export function differences(before: List, after: List): Difference[] {
  return gapsIn(keptAt(before, after), after.length);
}

/** For each item of `before`, the index at which `after` keeps it, or -1. */
export function keptAt(before: List, after: List): number[] {
  const kept = before.map(() => -1);
  const pending: Difference[] = [{ start: 0, end: before.length, from: 0, to: after.length }];
  for (let { start, end, from, to } of pending) {
    while (start < end && from < to && before[start] === after[from]) kept[start++] = from++;
    while (start < end && from < to && before[end - 1] === after[to - 1]) kept[--end] = --to;
    if (start === end || from === to) continue;
    const old = before.slice(start, end);
    const fresh = after.slice(from, to);
    const parts = diffArrays(old, fresh, { maxEditLength: MAX_EDITS });
    const middle = parts ? undefined : sharedMiddle(old, fresh);
    if (middle !== undefined) {
      const oldCut = start + old.indexOf(middle) + 1;
      const freshCut = from + fresh.indexOf(middle) + 1;
      pending.push({ start, end: oldCut, from, to: freshCut }, { start: oldCut, end, from: freshCut, to });
    }
    for (const { added, removed, count } of parts ?? []) {
      if (added) from += count;
      else if (removed) start += count;
      else for (let left = count; left > 0; left--) kept[start++] = from++;
    }
  }
  return kept;
}

/** The stretches between kept items. `length` is that of the new list. */
export function gapsIn(kept: readonly number[], length: number): Difference[] {
  const gaps: Difference[] = [];
  let start = 0;
  let from = 0;
  for (const [end, to] of [...kept, length].entries()) {
    if (to < 0) continue;
    if (end > start || to > from) gaps.push({ start, end, from, to });
    start = end + 1;
    from = to + 1;
  }
  return gaps;
}

/** Where lines of one version of a file are in another. Lines that changed count as those that took their place. */
export function followSpan({ start, end }: Span, before: List, after: List): Span {
  if (before === after) return { start, end };
  const kept = keptAt(before, after);
  const previous = kept.findLast((to, at) => at < start && to >= 0) ?? -1;
  const next = kept.find((to, at) => at >= end && to >= 0) ?? after.length;
  const first = kept[start] ?? -1;
  const last = kept[end - 1] ?? -1;
  const from = first >= 0 ? first : previous + 1;
  return { start: from, end: Math.max(from, last >= 0 ? last + 1 : next) };
}

/** The number of characters to change. Of very long texts it is an upper bound. */
export function editDistance(a: string, b: string): number {
  const [x, y] = differingParts(a, b);
  const longest = Math.max(x.length, y.length);
  return longest <= MAX_COMPARED_CHARACTERS ? distance(x, y) : longest;
}

/** From 0, nothing in common, to 1. */
export function similarity(a: string, b: string): number {
  return a === b ? 1 : 1 - editDistance(a, b) / Math.max(a.length, b.length);
}

/** The two texts without what they share at either end, and the length of the shared start. */
export function differingParts(a: string, b: string): [string, string, number] {
  const most = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail), head];
}

/** The middle one of the items that each list has exactly once. */
function sharedMiddle(a: List, b: List): string | undefined {
  const [inA, inB] = [a, b].map((list) => {
    const counts = new Map<string, number>();
    for (const item of list) counts.set(item, (counts.get(item) ?? 0) + 1);
    return counts;
  });
  const shared = a.filter((item) => inA?.get(item) === 1 && inB?.get(item) === 1);
  return shared[shared.length >> 1];
}
