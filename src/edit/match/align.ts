import { similarity } from "../difference.js";
import type { Lines } from "../lines.js";
import { THRESHOLDS } from "../thresholds.js";

/** A pairing of SEARCH's keys with the file's, in order. */
export interface Alignment {
  cost: number;
  /** An index into each. Keys of SEARCH that are left out match nothing. */
  pairs: [number, number][];
}

// A line quoted exactly a little further on is likelier than a misquotation of the line in between.
const COSTS = { skip: 0.4, skippedLine: 0.1, misquote: 0.9, rewordComment: 1.55, invent: 1.6 };
const NEVER = Number.POSITIVE_INFINITY;
const COMMENT = /^(?:\/\/|#|\/?\*|""")/;

/**
 * The cheapest alignment that starts within `slack` of `offset`, strays no further, and avoids the `taken` lines. It
 * is an edit distance over lines, in a band: each key of SEARCH is paired or invented, and keys of the file may be
 * skipped. `a c'` against `a b c` pairs a, skips b, and pairs c as a misquotation.
 */
export function align(
  search: Lines,
  file: Lines,
  offset: number,
  slack: number,
  taken?: ReadonlySet<number>,
): Alignment {
  const width = 2 * slack + 1;
  // A cell is the least cost of the keys so far, with the next key of the file at `offset + row + column - slack`.
  let costs = new Float64Array(width);
  const steps: Int16Array[] = [];
  for (const [row, key] of search.entries()) {
    const next = new Float64Array(width);
    const step = new Int16Array(width);
    let skipping = NEVER;
    let skippedFrom = 0;
    for (let column = 0; column < width; column++) {
      const at = offset + row + column - slack;
      const straight = costs[column] ?? 0;
      const paired = Math.min(straight, skipping) + (taken?.has(at) ? NEVER : pairCost(key, file[at]));
      const invented = (costs[column + 1] ?? NEVER) + COSTS.invent;
      next[column] = Math.min(paired, invented);
      step[column] = paired > invented ? -1 : straight <= skipping ? column : skippedFrom;
      if (straight + COSTS.skip < skipping) {
        skipping = straight + COSTS.skip;
        skippedFrom = column;
      }
      skipping += COSTS.skippedLine;
    }
    costs = next;
    steps.push(step);
  }
  const cost = Math.min(...costs);
  const pairs: [number, number][] = [];
  for (let row = search.length - 1, column = costs.indexOf(cost); row >= 0 && cost !== NEVER; row--) {
    const previous = steps[row]?.[column] ?? -1;
    if (previous >= 0) pairs.push([row, offset + row + column - slack]);
    column = previous < 0 ? column + 1 : previous;
  }
  return { cost, pairs: pairs.reverse() };
}

function pairCost(key: string, other: string | undefined): number {
  if (key === other) return 0;
  if (other === undefined) return NEVER;
  if (addsComment(key, other) || addsComment(other, key)) return COSTS.misquote;
  const comparable =
    Math.min(key.length, other.length) >= THRESHOLDS.misquotedLine * Math.max(key.length, other.length);
  const score = comparable ? similarity(key, other) : 0;
  if (score >= THRESHOLDS.misquotedLine) return COSTS.misquote + 1 - score;
  return COMMENT.test(key) && COMMENT.test(other) ? COSTS.rewordComment : NEVER;
}

function addsComment(key: string, longer: string): boolean {
  return longer.startsWith(key) && /^(?:\/\/|#)/.test(longer.slice(key.length));
}
