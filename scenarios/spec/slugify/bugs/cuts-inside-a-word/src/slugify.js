const MAX_LENGTH = 40;
const SPELLINGS = { ß: "ss", æ: "ae", ø: "o", "&": " and " };

/**
 * @param {string} title
 * @returns {string}
 */
export function slugify(title) {
  if (typeof title !== "string") throw new TypeError("The title must be a string");
  const words = title
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[ßæø&]/g, (character) => SPELLINGS[character])
    .match(/[a-z0-9]+/g);
  if (!words) return "untitled";
  return words.join("-").slice(0, MAX_LENGTH);
}
