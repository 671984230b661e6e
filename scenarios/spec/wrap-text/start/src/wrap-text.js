/**
 * @param {string} text
 * @param {number} width
 * @returns {string[]}
 */
export function wrapText(text, width) {
  throw new Error("Not implemented", { cause: { text, width } });
}
