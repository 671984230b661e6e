import { diffArrays } from "diff/lib/diff/array.js";
import { distance } from "fastest-levenshtein";

/** Items `start` to `end` of the old list give way to items `from` to `to` of the new one. */
export interface Change {
  start: number;
  end: number;
  from: number;
  to: number;
}

/** Past this many edits a stretch is split at its unique lines, or else counts as one change. */
const MAX_EDITS = 300;
const MAX_COMPARED = 400;

/** The changes that turn one list into the other, in order. */
export function changesBetween(before: readonly string[], after: readonly string[]): Change[] {
  const changes: Change[] = [];
  const compare = ({ start, end, from, to }: Change, maySplit: boolean): void => {
    while (start < end && from < to && before[start] === after[from]) [start, from] = [start + 1, from + 1];
    while (start < end && from < to && before[end - 1] === after[to - 1]) [end, to] = [end - 1, to - 1];
    if (start === end && from === to) return;
    const old = before.slice(start, end);
    const fresh = after.slice(from, to);
    const parts = start < end && from < to ? diffArrays(old, fresh, { maxEditLength: MAX_EDITS }) : undefined;
    if (parts) {
      for (const { added, removed, count } of parts) {
        const next = { start, end: start + (added ? 0 : count), from, to: from + (removed ? 0 : count) };
        const last = changes.at(-1);
        if ((added || removed) && last?.end === start && last.to === from) [last.end, last.to] = [next.end, next.to];
        else if (added || removed) changes.push(next);
        [start, from] = [next.end, next.to];
      }
    } else if (maySplit) {
      const oldBase = start;
      const freshBase = from;
      for (const [a, b] of anchors(old, fresh)) {
        compare({ start, end: oldBase + a, from, to: freshBase + b }, false);
        [start, from] = [oldBase + a + 1, freshBase + b + 1];
      }
      compare({ start, end, from, to }, false);
    } else changes.push({ start, end, from, to });
  };
  compare({ start: 0, end: before.length, from: 0, to: after.length }, true);
  return changes;
}

/** For each item of `before`, the index at which `after` keeps it, or -1. */
export function keptAt(before: readonly string[], after: readonly string[]): number[] {
  const kept: number[] = [];
  let shift = 0;
  for (const { start, end, to } of changesBetween(before, after)) {
    while (kept.length < end) kept.push(kept.length < start ? kept.length + shift : -1);
    shift = to - end;
  }
  while (kept.length < before.length) kept.push(kept.length + shift);
  return kept;
}

/** The number of characters to change. Of very long texts it is an upper bound. */
export function editDistance(a: string, b: string): number {
  if (a === b) return 0;
  if (a.length <= MAX_COMPARED && b.length <= MAX_COMPARED) return distance(a, b);
  const [x, y] = differingParts(a, b);
  return x.length <= MAX_COMPARED && y.length <= MAX_COMPARED ? distance(x, y) : Math.max(x.length, y.length);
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

/** The longest run, in order, of items that each list has exactly once. */
function anchors(before: readonly string[], after: readonly string[]): [number, number][] {
  const once = (list: readonly string[]) => {
    const places = new Map<string, number>();
    for (const [at, item] of list.entries()) places.set(item, places.has(item) ? -1 : at);
    return places;
  };
  interface Link {
    pair: [number, number];
    previous: Link | undefined;
  }
  const inAfter = once(after);
  const piles: Link[] = [];
  for (const [item, a] of once(before)) {
    const b = inAfter.get(item) ?? -1;
    if (a < 0 || b < 0) continue;
    let low = 0;
    let high = piles.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((piles[middle]?.pair[1] ?? 0) < b) low = middle + 1;
      else high = middle;
    }
    piles[low] = { pair: [a, b], previous: piles[low - 1] };
  }
  const pairs: [number, number][] = [];
  for (let link = piles.at(-1); link; link = link.previous) pairs.push(link.pair);
  return pairs.reverse();
}
