/**
 * @param {number} amount
 * @returns {string}
 */
export function formatBRL(amount) {
  return new Intl.NumberFormat("pt-BR", { style: "currency", currency: "BRL" }).format(amount);
}
