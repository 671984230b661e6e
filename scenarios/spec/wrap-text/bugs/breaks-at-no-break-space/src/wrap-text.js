/**
 * @param {string} text
 * @param {number} width
 * @returns {string[]}
 */
export function wrapText(text, width) {
  if (!Number.isInteger(width) || width < 1) throw new RangeError("The width must be a whole number of 1 or more");
  if (text === "") return [];
  return text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .flatMap((line) => wrapLine(line, width));
}

function wrapLine(line, width) {
  const words = line.match(/\S+/g);
  if (!words) return [""];
  const [spaces] = line.match(/^ */);
  const indent = spaces.length < width ? spaces : "";
  const room = width - indent.length;
  const rows = [];
  for (const word of words) {
    const characters = Array.from(word);
    const row = rows.at(-1);
    if (row && row.length + 1 + characters.length <= room) row.push(" ", ...characters);
    else while (characters.length > 0) rows.push(characters.splice(0, room));
  }
  return rows.map((row) => indent + row.join(""));
}
