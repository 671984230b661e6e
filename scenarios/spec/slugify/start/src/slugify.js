/**
 * @param {string} title
 * @returns {string}
 */
export function slugify(title) {
  throw new Error("Not implemented", { cause: { title } });
}
