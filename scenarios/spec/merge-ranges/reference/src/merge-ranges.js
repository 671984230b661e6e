/**
 * @param {number[][]} ranges
 * @returns {number[][]}
 */
export function mergeRanges(ranges) {
  const merged = [];
  for (const [start, end] of ranges.map(readRange).sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1] + 1) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged.map(([start, end]) => [start, end === Infinity ? null : end]);
}

function readRange(pair) {
  if (!Array.isArray(pair) || pair.length !== 2) throw new TypeError("A range must be a pair");
  const [start, end] = pair;
  if (!Number.isInteger(start) || !(end === null || Number.isInteger(end))) {
    throw new TypeError("A range must hold whole numbers");
  }
  return end === null ? [start, Infinity] : [Math.min(start, end), Math.max(start, end)];
}
