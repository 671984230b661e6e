import { definedName, outermostNames } from "../syntax/names.js";
import { type Difference, differences } from "./difference.js";
import { type Lines, linesOf, sameLines, saveLike, substanceOf, trimBlank } from "./lines.js";

/** A stretch that both sides changed, each in its own way. */
export interface Conflict {
  ours: Lines;
  theirs: Lines;
  /** Their changes cover every line that ours do, so taking theirs tears nothing apart. */
  covered: boolean;
  /** The lines that our changes wrote, without the unchanged ones among them. */
  written: Lines;
}

interface SidedDifference extends Difference {
  isOurs: boolean;
  written: Lines;
}

/** A three-way merge of a file. `theirs` wins a conflict, and the line ends are those of `ours`. */
export function mergeFile(base: string, ours: string, theirs: string): { text: string; conflicts: boolean } {
  const { merged, conflicts } = mergeLines(linesOf(base), linesOf(ours), linesOf(theirs));
  return { text: saveLike(ours || theirs, merged), conflicts: conflicts.length > 0 };
}

export function mergeText(base: string, ours: string, theirs: string): string {
  return mergeFile(base, ours, theirs).text;
}

/**
 * A three-way merge. A change made on both sides is taken once. Unlike git's merge, it sees no conflict in changes to
 * neighbouring lines: from `a b c`, `A b c` and `a B c` it makes `A B c`.
 */
export function mergeLines(
  base: Lines,
  ours: Lines,
  theirs: Lines,
  settle = (conflict: Conflict): Lines => conflict.theirs,
): { merged: string[]; conflicts: Conflict[] } {
  const changesTo = (side: Lines, isOurs: boolean): SidedDifference[] =>
    slidDown(differences(base, side), base, side).map((change) => ({
      ...change,
      isOurs,
      written: side.slice(change.from, change.to),
    }));
  const changes = [...changesTo(ours, true), ...changesTo(theirs, false)];
  const parts: Lines[] = [];
  const conflicts: Conflict[] = [];
  let done = 0;
  for (const { start, end, group } of groupsOf(changes.sort((a, b) => a.start - b.start || a.end - b.end))) {
    const versionIn = (side: Lines, own: Difference[]): Lines => {
      const first = own[0];
      const last = own.at(-1);
      return first && last ? side.slice(first.from - (first.start - start), last.to + end - last.end) : [];
    };
    const mine = group.filter(({ isOurs }) => isOurs);
    const other = group.filter(({ isOurs }) => !isOurs);
    const covered = mine.every((a) => other.some((b) => b.start <= a.start && a.end <= b.end));
    const written = mine.flatMap((change) => change.written);
    const both = { ours: versionIn(ours, mine), theirs: versionIn(theirs, other), covered, written };
    parts.push(base.slice(done, start));
    if (other.length === 0) parts.push(both.ours);
    else if (mine.length === 0 || sameLines(both.ours, both.theirs)) parts.push(both.theirs);
    else if (start === end && defineDifferentThings(both.ours, both.theirs)) parts.push(both.ours, both.theirs);
    else {
      conflicts.push(both);
      parts.push(settle(both));
    }
    done = end;
  }
  return { merged: [...parts, base.slice(done)].flat(), conflicts };
}

/**
 * Among blank lines and closing brackets, a diff may put an insertion in any of several places. This takes the last,
 * so that the same insertion on both sides is seen to be one.
 */
function slidDown(changes: readonly Difference[], base: Lines, side: Lines): Difference[] {
  return changes.map((change, at) => {
    const { start, end, from, to } = change;
    const room = start === end ? (changes[at + 1]?.start ?? base.length + 1) - start - 1 : 0;
    let by = 0;
    while (by < room && side[from + by] === base[start + by]) by++;
    return { start: start + by, end: end + by, from: from + by, to: to + by };
  });
}

function defineDifferentThings(ours: Lines, theirs: Lines): boolean {
  const own = outermostNames(ours);
  const others = outermostNames(theirs);
  const startsWhole = (lines: Lines): boolean => definedName(trimBlank(lines)[0] ?? "") !== undefined;
  return startsWhole(ours) && startsWhole(theirs) && ![...own].some((name) => others.has(name));
}

function groupsOf(changes: SidedDifference[]): { start: number; end: number; group: SidedDifference[] }[] {
  const groups: ReturnType<typeof groupsOf> = [];
  for (const change of changes) {
    const last = groups.at(-1);
    if (last && (change.start < last.end || (change.start === last.end && competes(change, last.group.at(-1))))) {
      last.group.push(change);
      last.end = Math.max(last.end, change.end);
    } else groups.push({ start: change.start, end: change.end, group: [change] });
  }
  return groups;
}

/** Changes side by side compete if both insert, or if one inserts a line that the other writes too. */
function competes(change: SidedDifference, previous: SidedDifference | undefined): boolean {
  if (!previous || previous.isOurs === change.isOurs) return false;
  const insertions = [previous, change].filter(({ start, end }) => start === end).length;
  const written = new Set(substanceOf(previous.written));
  return insertions === 2 || (insertions === 1 && substanceOf(change.written).some((key) => written.has(key)));
}
