/**
 * @param {string} query
 * @returns {object}
 */
export function parseQuery(query) {
  throw new Error("Not implemented", { cause: { query } });
}
