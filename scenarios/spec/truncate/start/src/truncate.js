/**
 * @param {string} text
 * @param {number} max
 * @returns {string}
 */
export function truncate(text, max) {
  throw new Error("Not implemented", { cause: { text, max } });
}
