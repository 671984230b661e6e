const LIMIT = 1e12;

/**
 * @param {number} amount
 * @returns {string}
 */
export function formatBRL(amount) {
  if (amount === null || amount === undefined) return "";
  if (typeof amount !== "number") throw new TypeError("The amount must be a number");
  const size = Math.abs(amount);
  if (Number.isNaN(size) || size >= LIMIT) throw new RangeError("The amount is out of range");
  const centavos = size < 0.001 ? 0 : Math.round(size * 100);
  const digits = String(centavos).padStart(3, "0");
  const reais = digits.slice(0, -2).replace(/\B(?=(\d{3})+$)/g, ".");
  const sign = amount < 0 && centavos > 0 ? "-" : "";
  return `${sign}R$ ${reais},${digits.slice(-2)}`;
}
