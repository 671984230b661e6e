/**
 * @param {string} name
 * @returns {string}
 */
export function initials(name) {
  const words = name.split(" ");
  return (words[0][0] + words.at(-1)[0]).toUpperCase();
}
