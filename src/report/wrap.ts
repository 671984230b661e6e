import stringWidth from "string-width";

/** Columns that the text takes up in a terminal. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** Breaks at spaces, and inside a word only where the word alone is too long. Line breaks and indentation are kept. */
export function wrap(text: string, width: number): string[] {
  return text.split("\n").flatMap((paragraph) => {
    if (widthOf(paragraph) <= width) return [paragraph];
    const indent = /^ {0,4}/.exec(width > 8 ? paragraph : "")?.[0] ?? "";
    if (indent !== "") return wrap(paragraph.trimStart(), width - indent.length).map((line) => indent + line);
    const lines: string[] = [];
    let line = "";
    for (const word of paragraph.split(" ").flatMap((whole) => pieces(whole, width))) {
      if (line !== "" && widthOf(line) + 1 + widthOf(word) > width) {
        lines.push(line);
        line = "";
      }
      line += line === "" ? word : ` ${word}`;
    }
    return [...lines, line];
  });
}

function pieces(word: string, width: number): string[] {
  if (widthOf(word) <= width) return [word];
  const result: string[] = [];
  let [piece, used] = ["", 0];
  for (const character of word) {
    const size = widthOf(character);
    if (used + size > width && piece !== "") {
      result.push(piece);
      [piece, used] = ["", 0];
    }
    piece += character;
    used += size;
  }
  return [...result, piece];
}
