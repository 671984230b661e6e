/**
 * @param {string} title
 * @returns {string}
 */
export function slugify(title) {
  return title.toLowerCase().split(" ").join("-");
}
