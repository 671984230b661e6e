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
  // Moving the point in the text avoids the error of multiplying by 100.
  const centavos = size < 0.001 ? 0 : Math.round(Number(`${size}e2`));
  const digits = String(centavos).padStart(3, "0");
  const reais = digits.slice(0, -2).replace(/\B(?=(\d{3})+$)/g, ".");
  const sign = amount < 0 && centavos > 0 ? "-" : "";
  return `${sign}R$\u00a0${reais},${digits.slice(-2)}`;
}
