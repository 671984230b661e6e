const prices = new Intl.NumberFormat("pt-BR", { style: "currency", currency: "BRL", signDisplay: "negative" });

/**
 * @param {number} amount
 * @returns {string}
 */
export function formatBRL(amount) {
  if (amount === null || amount === undefined) return "";
  if (typeof amount !== "number") throw new TypeError("The amount must be a number");
  if (!(Math.abs(amount) < 1e12)) throw new RangeError("The amount is out of range");
  return prices.format(String(amount)).replace("\u00a0", " ");
}
