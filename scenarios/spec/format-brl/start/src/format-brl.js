/**
 * @param {number} amount
 * @returns {string}
 */
export function formatBRL(amount) {
  throw new Error("Not implemented", { cause: { amount } });
}
