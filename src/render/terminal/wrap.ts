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
    for (const word of paragraph.split(" ")) {
      for (const [index, piece] of pieces(word, width).entries()) {
        if (index > 0 || (line !== "" && widthOf(line) + 1 + widthOf(piece) > width)) {
          lines.push(line);
          line = "";
        }
        line += line === "" ? piece : ` ${piece}`;
      }
    }
    return [...lines, line];
  });
}

function pieces(word: string, width: number): string[] {
  if (widthOf(word) <= width) return [word];
  const result: string[] = [];
  let piece = "";
  let used = 0;
  for (const character of word) {
    const size = widthOf(character);
    if (used + size > width && piece !== "") {
      // Names such as `suite/some-scenario` read best when broken after a slash or a hyphen.
      const end = Math.max(piece.lastIndexOf("/"), piece.lastIndexOf("-")) + 1;
      const kept = end > piece.length / 2 ? end : piece.length;
      result.push(piece.slice(0, kept));
      piece = piece.slice(kept);
      used = widthOf(piece);
    }
    piece += character;
    used += size;
  }
  return [...result, piece];
}
