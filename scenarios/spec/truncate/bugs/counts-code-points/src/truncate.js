const DOTS = "...";

/**
 * @param {string} text
 * @param {number} max
 * @returns {string}
 */
export function truncate(text, max) {
  if (!Number.isInteger(max) || max < 0) throw new RangeError("max must be a whole number of 0 or more");
  const line = (text ?? "").replace(/[\r\n]+/g, " ");
  const characters = Array.from(line);
  if (characters.length <= max) return line;
  if (max <= DOTS.length) return characters.slice(0, max).join("");
  const kept = characters.slice(0, max - DOTS.length).join("");
  return kept.replace(/[ ,:;.]+$/, "") + DOTS;
}
