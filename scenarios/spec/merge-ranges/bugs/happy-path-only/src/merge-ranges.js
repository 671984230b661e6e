/**
 * @param {number[][]} ranges
 * @returns {number[][]}
 */
export function mergeRanges(ranges) {
  const merged = [];
  for (const range of ranges) {
    const last = merged.at(-1);
    if (last && range[0] <= last[1]) last[1] = Math.max(last[1], range[1]);
    else merged.push(range);
  }
  return merged;
}
