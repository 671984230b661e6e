import { type Difference, differences } from "../difference.js";
import {
  indentOf,
  isBlank,
  joinAround,
  keyOf,
  type Lines,
  openBrackets,
  sameLines,
  shareOf,
  trimBlank,
} from "../lines.js";
import { hasPlaceholderBody, isComment, isPlaceholder, isRealCode, mayBePlaceholder } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { fillBlocks } from "./fill-blocks.js";
import { likeness } from "./likeness.js";

export interface Filled {
  /** The new lines in each way that they can be taken. Empty if what a placeholder stands for cannot be told. */
  versions: Lines[];
  /** A line that stands for code in the first version. */
  placeholder?: string;
  /** The versions differ only in which old lines stay beside the new ones. */
  settledByTests?: boolean;
}

/**
 * Puts back the old code that placeholders stand for. From `a b c d`, the lines `a ... d'` make `a b c d'`. Wording
 * alone makes no placeholder: where no code is missing, the line is a comment and stays. A line that may be either
 * gives two versions, the literal one first. Lines that are nested as the old ones are go block by block, and others
 * line by line.
 */
export function fillPlaceholders(old: Lines, fresh: Lines): Filled {
  const known = new Set(old.map(keyOf));
  const isNew = (line: string): boolean => !known.has(keyOf(line));
  if (!fresh.some((line) => (isPlaceholder(line) || mayBePlaceholder(line) || hasPlaceholderBody(line)) && isNew(line)))
    return { versions: [fresh] };
  // A comment with new code just below it may describe that code.
  const describes = (at: number): boolean => {
    const next = fresh[at + 1] ?? "";
    return (
      !/\.\.\.|…|\[.*\]/.test(fresh[at] ?? "") &&
      isRealCode(next) &&
      isNew(next) &&
      indentOf(next) === indentOf(fresh[at] ?? "")
    );
  };
  const isSure = (line: string, at: number): boolean => isPlaceholder(line) && isNew(line) && !describes(at);
  const isPossible = (line: string, at: number): boolean =>
    isNew(line) && (isPlaceholder(line) || (mayBePlaceholder(line) && !describes(at)));
  const sure = expand(old, fresh, fresh.map(isSure));
  const hasDoubtfulComment = fresh.some((line, at) => isPossible(line, at) && !isSure(line, at));
  const nested = hasDoubtfulComment ? [] : fillBlocks(old, fresh, new Set(fresh.filter(isSure)));
  const written = new Set(nested[0]);
  const standsIn = nested[0] && fresh.find((line) => !written.has(line) && !isBlank(line));
  if (standsIn !== undefined) {
    // A placeholder may run on past the end of its block, and then stands for more code line by line.
    const runOn = sure === undefined || sure === fresh ? [] : [sure];
    const whole = nested.filter((version) => runOn.length === 0 || openBrackets(version) === openBrackets(old));
    const fuller = runOn.filter((lines) => whole.every((version) => shareOf(old, lines) > shareOf(old, version)));
    return { versions: [...fuller, ...whole], placeholder: standsIn, settledByTests: true };
  }

  const placeholder = sure === fresh ? undefined : fresh.find(isSure);
  if (!sure) return { versions: [], placeholder };
  const possible = expand(old, fresh, fresh.map(isPossible));
  return { versions: possible && possible.join() !== sure.join() ? [sure, possible] : [sure], placeholder };
}

/** Gives `fresh` itself if none of the `marked` lines stands for any code. */
function expand(old: Lines, fresh: Lines, marked: readonly boolean[]): Lines | undefined {
  const changes = changesAround(old, fresh, marked).map((change) => ({
    ...change,
    hasMark: marked.slice(change.from, change.to).includes(true),
    gone: old.slice(change.start, change.end).filter(isRealCode).length,
    added: fresh.slice(change.from, change.to).filter(isRealCode).length,
  }));
  // Dots between lines that were neighbours, while code goes elsewhere, may stand for that code.
  const isAdrift = changes.some(
    ({ hasMark, gone, start, end, from, to }) =>
      hasMark && gone === 0 && start > 0 && end < old.length && /\.\.\./.test(fresh.slice(from, to).join()),
  );
  if (isAdrift && changes.some(({ hasMark, gone, added }) => !hasMark && gone > added + 1)) return undefined;
  const parts: Lines[] = [];
  let done = 0;
  for (const { start, end, from, to, hasMark, gone, added } of changes) {
    const standsForComments =
      added === 0 && trimBlank(old.slice(start, end)).length > Math.max(1, trimBlank(fresh.slice(from, to)).length);
    if (!hasMark || (gone === 0 && !(standsForComments && fresh.slice(from, to).some(isPlaceholder)))) continue;
    const filled = fillOne(old.slice(start, end), fresh.slice(from, to), marked.slice(from, to));
    if (!filled) return undefined;
    if (gone > 0 && filled.filter(isRealCode).length === added) continue;
    parts.push(fresh.slice(done, from), filled);
    done = to;
  }
  if (parts.length === 0) return fresh;
  const result = [...parts, fresh.slice(done)].flat();
  return openBrackets(result) === openBrackets(old) ? result : undefined;
}

/**
 * Compares old and new. The lines next to a placeholder say what it stands for, so where each side has such a line
 * once, it is pinned first. Blank lines mark no place, and a closing bracket marks one only at its own indentation.
 */
function changesAround(old: Lines, fresh: Lines, marked: readonly boolean[]): Difference[] {
  const keysOf = (lines: Lines, blank: string): string[] =>
    lines.map((line) => (isBlank(line) ? blank : /\w/.test(line) ? keyOf(line) : line.trimEnd()));
  const before = keysOf(old, "\n");
  const after = keysOf(fresh, "\r");
  const filled = fresh.flatMap((line, at) => (isBlank(line) ? [] : at));
  const isOnceIn = (keys: Lines, index: number): boolean => {
    const key = after[filled[index] ?? -1] ?? "";
    return /\w/.test(key) && keys.includes(key) && keys.indexOf(key) === keys.lastIndexOf(key);
  };
  // New code may repeat one neighbour, as long as the other is beyond doubt.
  const isPinned = (index: number, side: number): boolean =>
    marked[filled[index + side] ?? -1] === true &&
    isOnceIn(before, index) &&
    (isOnceIn(after, index) || (isOnceIn(before, index + 2 * side) && isOnceIn(after, index + 2 * side)));
  const pins = filled.filter((_, index) => isPinned(index, -1) || isPinned(index, 1));
  const changes: Difference[] = [];
  let start = 0;
  let from = 0;
  for (const to of [...pins, after.length]) {
    const end = to < after.length ? before.indexOf(after[to] ?? "") : before.length;
    if (end < start) continue;
    for (const found of differences(before.slice(start, end), after.slice(from, to))) {
      changes.push({
        start: start + found.start,
        end: start + found.end,
        from: from + found.from,
        to: from + found.to,
      });
    }
    start = end + 1;
    from = to + 1;
  }
  // Where the lines below a placeholder come twice in the old code, it stands for all that is above the second time.
  for (const [at, next] of changes.entries()) {
    const change = changes[at - 1];
    if (!change || !marked.slice(change.from, change.to).includes(true)) continue;
    const second = next.end - (next.start - change.end);
    if (second < next.start || !sameLines(before.slice(change.end, next.start), before.slice(second, next.end)))
      continue;
    change.end = second;
    next.start = next.end;
  }
  return changes;
}

/** In one changed stretch, the placeholders stand for the old lines that the new ones around them do not rewrite. */
function fillOne(old: Lines, fresh: Lines, marked: readonly boolean[]): Lines | undefined {
  if (old.length * fresh.length > THRESHOLDS.mostComparisons) return undefined;
  const first = marked.indexOf(true);
  const last = marked.lastIndexOf(true);
  const head = fresh.slice(0, first);
  const tail = fresh.slice(last + 1);
  const start = rewrittenCount(old, head);
  const back = rewrittenCount(old.slice(start).toReversed(), tail.toReversed());
  if (start === undefined || back === undefined) return undefined;
  const kept = old.slice(start, old.length - back);
  const inner = fresh.findIndex((line, at) => at > first && at < last && !isBlank(line) && !marked[at]);
  if (inner < 0) return joinAround(head, kept, tail);
  // Between two placeholders, only a rewritten line shows where the new lines go.
  const scores = kept.map((line) => likeness(line, fresh[inner] ?? ""));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const at = scores.indexOf(best);
  if (best < THRESHOLDS.rewrittenLine || scores.some((score, index) => index !== at && score > best - 0.1))
    return undefined;
  const rest = fillOne(kept.slice(at), fresh.slice(inner, last + 1), marked.slice(inner, last + 1));
  return rest && joinAround(head, [...kept.slice(0, at), ...rest], tail);
}

/** How many old lines, from the first on, the written ones take the place of. The others are additions. */
function rewrittenCount(old: Lines, written: Lines): number | undefined {
  let count = 0;
  for (const line of written.filter((each) => !isBlank(each))) {
    const next = old.findIndex((each, at) => at >= count && !isBlank(each) && isComment(each) === isComment(line));
    const score = next < 0 ? 0 : likeness(old[next] ?? "", line);
    const rewritesLater = old
      .slice(count)
      .some((each) => /\w/.test(each) && likeness(each, line) >= THRESHOLDS.rewrittenLine);
    if (score >= THRESHOLDS.rewrittenLine && !old.slice(count, next).some(isRealCode)) count = next + 1;
    else if (!isComment(line) && (score >= THRESHOLDS.unrelatedLine || rewritesLater)) return undefined;
  }
  return count;
}
