/**
 * @param {string} selection
 * @param {number} pageCount
 * @returns {number[]}
 */
export function parsePages(selection, pageCount) {
  throw new Error("Not implemented", { cause: { selection, pageCount } });
}
