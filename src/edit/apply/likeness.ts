import { similarity } from "../difference.js";
import { keyOf } from "../lines.js";

/** The likeness of two lines that define, assign or return the same thing, whatever follows. */
export const SAME_OPENING = 0.9;

const OPENING = /^\s*(?:return\b|[\w. ]+?(?= ?[-+*/]?= )|(?:\w+ )+\w+(?=\(.*[{:]\s*$))/;
const MAX_LENGTH = 300;

/** How much a line looks like a new version of another, from 0 to 1. */
export function likeness(a: string, b: string): number {
  const openingOf = (line: string): string | undefined => OPENING.exec(line.slice(0, MAX_LENGTH))?.[0];
  const opensAlike = openingOf(a) !== undefined && openingOf(a) === openingOf(b);
  return Math.max(similarity(keyOf(a), keyOf(b)), opensAlike ? SAME_OPENING : 0);
}
