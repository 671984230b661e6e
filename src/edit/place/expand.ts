import { type Change, changesBetween, similarity } from "../difference.js";
import { indentOf, isBlank, keyOf, trimBlank } from "../document.js";
import { depthOf } from "../match/partial.js";
import { isComment, isPlaceholder, isWorthKeeping } from "../placeholder.js";

const REWRITTEN = 0.6;
const UNRELATED = 0.45;
const MAX_COMPARISONS = 200_000;

/** The first placeholder that the new lines have and the old ones do not. */
export function newPlaceholder(old: readonly string[], fresh: readonly string[]): string | undefined {
  const marked = fresh.filter(isPlaceholder);
  if (marked.length === 0) return undefined;
  const known = new Set(old.map(keyOf));
  return marked.find((text) => !known.has(keyOf(text)));
}

/** Whether writing the new lines as they are would put a placeholder where there was code. */
export function displacesCode(old: readonly string[], fresh: readonly string[]): boolean {
  if (newPlaceholder(old, fresh) === undefined) return false;
  return (
    isAdrift(old, fresh) ||
    changesAround(old, fresh).some(
      ({ start, end, from, to }) =>
        newPlaceholder(old, fresh.slice(from, to)) !== undefined && old.slice(start, end).some(isWorthKeeping),
    )
  );
}

/** The new lines with each placeholder swapped for the old lines that it stands for; `undefined` if that is unclear. */
export function expandPlaceholders(old: readonly string[], fresh: readonly string[]): string[] | undefined {
  if (isAdrift(old, fresh)) return undefined;
  const parts: (readonly string[])[] = [];
  let done = 0;
  for (const { start, end, from, to } of changesAround(old, fresh)) {
    if (newPlaceholder(old, fresh.slice(from, to)) === undefined) continue;
    const expanded = expandChange(old.slice(start, end), fresh.slice(from, to));
    if (!expanded) return undefined;
    parts.push(fresh.slice(done, from), expanded);
    done = to;
  }
  const result = [...parts, fresh.slice(done)].flat();
  return depthOf(result) === depthOf(old) ? result : undefined;
}

/** A placeholder between lines that were neighbours, while code goes elsewhere: it may stand for that code. */
function isAdrift(old: readonly string[], fresh: readonly string[]): boolean {
  const changes = changesAround(old, fresh).map(({ start, end, from, to }) => ({
    marked: newPlaceholder(old, fresh.slice(from, to)) !== undefined,
    inner: start > 0 && end < old.length,
    gone: old.slice(start, end).filter(isWorthKeeping).length,
    added: fresh.slice(from, to).filter(isWorthKeeping).length,
  }));
  return (
    changes.some(({ marked, inner, gone }) => marked && inner && gone === 0) &&
    changes.some(({ marked, gone, added }) => !marked && gone > added + 1)
  );
}

/** Blank lines mark no place, and a closing bracket marks one only at its own indentation. */
function changesAround(old: readonly string[], fresh: readonly string[]): Change[] {
  const keys = (texts: readonly string[], blank: string) =>
    texts.map((text) => (isBlank(text) ? blank : /\w/.test(text) ? keyOf(text) : text.trimEnd()));
  const before = keys(old, "\n");
  const after = keys(fresh, "\r");
  let row = 0;
  let at = 0;
  return [...anchorsOf(before, after, fresh), [before.length, after.length] as const].flatMap(([rowEnd, atEnd]) => {
    const changes = changesBetween(before.slice(row, rowEnd), after.slice(at, atEnd)).map(
      ({ start, end, from, to }) => ({ start: start + row, end: end + row, from: from + at, to: to + at }),
    );
    [row, at] = [rowEnd + 1, atEnd + 1];
    return changes;
  });
}

/**
 * The lines next to a placeholder that the old text has once, as their places on both sides. They say what it stands for, so no
 * chance likeness of other lines may outweigh them.
 */
function anchorsOf(before: readonly string[], after: readonly string[], fresh: readonly string[]): [number, number][] {
  const filled = fresh.flatMap((text, at) => (isBlank(text) ? [] : [{ text, at }]));
  const marked = filled.map(({ text }) => isPlaceholder(text));
  const isSingle = (keys: readonly string[], key = ""): boolean =>
    /\w/.test(key) && keys.includes(key) && keys.indexOf(key) === keys.lastIndexOf(key);
  const keyAt = (index: number) => after[filled[index]?.at ?? -1];
  const isSure = (index: number) => isSingle(before, keyAt(index)) && isSingle(after, keyAt(index));
  const anchors: [number, number][] = [];
  for (const [index, { at }] of filled.entries()) {
    const sides = marked[index] ? [] : [-1, 1].filter((side) => marked[index + side]);
    // New code may repeat one neighbour, as long as the other is beyond doubt.
    if (!sides.some((side) => isSure(index) || (isSingle(before, keyAt(index)) && isSure(index + 2 * side)))) continue;
    const row = before.indexOf(keyAt(index) ?? "");
    if (row > (anchors.at(-1)?.[0] ?? -1)) anchors.push([row, at]);
  }
  return anchors;
}

function expandChange(old: readonly string[], fresh: readonly string[]): string[] | undefined {
  const marks = fresh.flatMap((text, at) => (isPlaceholder(text) ? [at] : []));
  const [first = 0, last = 0] = [marks[0], marks.at(-1)];
  if (!old.some((text) => !isBlank(text))) return fresh.filter((text) => !isPlaceholder(text));
  if (old.length * fresh.length > MAX_COMPARISONS) return undefined;
  const head = fresh.slice(0, first);
  const middle = fresh.slice(first + 1, last);
  const tail = fresh.slice(last + 1);
  const start = rewrittenCount(old, head);
  const back = rewrittenCount(old.slice(start).toReversed(), tail.toReversed());
  if (start === undefined || back === undefined) return undefined;
  const kept = old.slice(start, old.length - back);
  const inner = trimBlank(middle);
  if (inner.length === 0) return join(head, kept, tail);
  // Between two placeholders, only a rewritten line shows where the new lines go.
  const scores = kept.map((text) => likeness(text, inner[0] ?? ""));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const at = scores.indexOf(best);
  if (best < REWRITTEN || scores.some((score, index) => index !== at && score > best - 0.1)) return undefined;
  const rest = expandChange(kept.slice(at), [...inner, fresh[last] ?? ""]);
  return rest && join(head, [...kept.slice(0, at), ...rest], tail);
}

/** How many old lines, from the first on, the written ones take the place of. The others are additions. */
function rewrittenCount(old: readonly string[], written: readonly string[]): number | undefined {
  let count = 0;
  for (const text of written) {
    if (isBlank(text)) continue;
    const next = old.findIndex((line, at) => at >= count && !isBlank(line) && isComment(line) === isComment(text));
    const score = next < 0 ? 0 : likeness(old[next] ?? "", text);
    if (score >= REWRITTEN && !old.slice(count, next).some(isWorthKeeping)) count = next + 1;
    else if (
      !isComment(text) &&
      (score >= UNRELATED || old.slice(count).some((line) => /\w/.test(line) && likeness(line, text) >= REWRITTEN))
    ) {
      return undefined;
    }
  }
  return count;
}

/** Two lines that define, assign or return the same thing are alike, whatever follows. */
function likeness(a: string, b: string): number {
  const opening = (text: string) =>
    /^\s*(?:return\b|[\w. ]+?(?= ?[-+*/]?= )|(?:\w+ )+\w+(?=\(.*[{:]\s*$))/.exec(text)?.[0].trim();
  const same = opening(a) !== undefined && opening(a) === opening(b) && indentOf(a) === indentOf(b);
  return Math.max(similarity(keyOf(a), keyOf(b)), same ? 0.9 : 0);
}

/** Where both sides of a joint have blank lines, the old ones are enough. */
function join(head: readonly string[], kept: readonly string[], tail: readonly string[]): string[] {
  const end = isBlank(kept[0] ?? "x") ? head.findLastIndex((text) => !isBlank(text)) + 1 : head.length;
  const start = isBlank(kept.at(-1) ?? "x") ? tail.findIndex((text) => !isBlank(text)) : 0;
  return [...head.slice(0, end), ...kept, ...(start < 0 ? [] : tail.slice(start))];
}
