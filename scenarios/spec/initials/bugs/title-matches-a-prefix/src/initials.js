const IGNORED = /^(mr|mrs|ms|dr|prof|jr|sr|ii|iii)/i;

/**
 * @param {string} name
 * @returns {string}
 */
export function initials(name) {
  const [family, ...given] = name.normalize("NFC").replace(/\([^)]*\)/g, " ").split(",");
  const words = [...given, family]
    .join(" ")
    .split(/\s+/)
    .map((word) => word.replace(/\P{L}/gu, ""))
    .filter((word) => word !== "" && !IGNORED.test(word))
    .map((word) => Array.from(word));
  if (words.length === 0) return "?";
  const letters = words.length === 1 ? words[0].slice(0, 2) : [words[0][0], words.at(-1)[0]];
  return letters.join("").toUpperCase();
}
