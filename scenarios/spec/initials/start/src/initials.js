/**
 * @param {string} name
 * @returns {string}
 */
export function initials(name) {
  throw new Error("Not implemented", { cause: { name } });
}
