/**
 * @param {string} query
 * @returns {object}
 */
export function parseQuery(query) {
  return Object.fromEntries(query.split("&").map((pair) => pair.split("=")));
}
