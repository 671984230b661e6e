/**
 * @param {string} selection
 * @param {number} pageCount
 * @returns {number[]}
 */
export function parsePages(selection, pageCount) {
  return selection.split(",").flatMap((item) => {
    const [from, to = from] = item.split("-").map(Number);
    return Array.from({ length: Math.min(to, pageCount) - from + 1 }, (_, index) => from + index);
  });
}
