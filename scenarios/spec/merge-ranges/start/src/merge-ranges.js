/**
 * @param {number[][]} ranges
 * @returns {number[][]}
 */
export function mergeRanges(ranges) {
  throw new Error("Not implemented", { cause: { ranges } });
}
