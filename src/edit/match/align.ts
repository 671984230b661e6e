import { similarity } from "../difference.js";

/** A match of SEARCH's keys with the file's, in order. */
export interface Alignment {
  cost: number;
  /** An index into each. Keys of SEARCH that are left out match nothing. */
  pairs: [number, number][];
}

// A line quoted exactly a little further on is likelier than a misquotation of the line in between.
const SKIP = 0.4;
const SKIPPED_LINE = 0.1;
const MISQUOTE = 0.9;
const INVENT = 1.6;
const MIN_SIMILARITY = 0.5;
const COMMENT = /^(?:\/\/|#|\/?\*)/;

/** The cheapest alignment that starts within `slack` of `offset` and strays no further. It avoids the `taken` lines. */
export function align(
  search: readonly string[],
  file: readonly string[],
  offset: number,
  slack: number,
  taken?: ReadonlySet<number>,
): Alignment {
  const width = 2 * slack + 1;
  // A cell is the least cost of the keys so far, with the next key of the file at `offset + row + column - slack`.
  let costs = new Float64Array(width);
  const steps: Int16Array[] = [];
  for (const [row, key] of search.entries()) {
    const next = new Float64Array(width).fill(Number.POSITIVE_INFINITY);
    const step = new Int16Array(width);
    let skipping = Number.POSITIVE_INFINITY;
    let skippedFrom = 0;
    for (let column = 0; column < width; column++) {
      const at = offset + row + column - slack;
      const straight = costs[column] ?? 0;
      const paired =
        Math.min(straight, skipping) + (taken?.has(at) ? Number.POSITIVE_INFINITY : pairCost(key, file[at]));
      const invented = (costs[column + 1] ?? Number.POSITIVE_INFINITY) + INVENT;
      next[column] = Math.min(paired, invented);
      step[column] = paired > invented ? -1 : straight <= skipping ? column : skippedFrom;
      if (straight + SKIP < skipping) [skipping, skippedFrom] = [straight + SKIP, column];
      skipping += SKIPPED_LINE;
    }
    costs = next;
    steps.push(step);
  }
  const cost = Math.min(...costs);
  const pairs: [number, number][] = [];
  if (cost === Number.POSITIVE_INFINITY) return { cost, pairs };
  for (let row = search.length - 1, column = costs.indexOf(cost); row >= 0; row--) {
    const previous = steps[row]?.[column] ?? -1;
    if (previous >= 0) pairs.push([row, offset + row + column - slack]);
    column = previous < 0 ? column + 1 : previous;
  }
  return { cost, pairs: pairs.reverse() };
}

function pairCost(key: string, other: string | undefined): number {
  if (key === other) return 0;
  if (other === undefined) return Number.POSITIVE_INFINITY;
  const comparable = Math.min(key.length, other.length) >= MIN_SIMILARITY * Math.max(key.length, other.length);
  const score = comparable ? similarity(key, other) : 0;
  if (score >= MIN_SIMILARITY) return MISQUOTE + 1 - score;
  return COMMENT.test(key) && COMMENT.test(other) ? INVENT - 0.05 : Number.POSITIVE_INFINITY;
}
