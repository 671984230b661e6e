import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

/** Columns that the text takes up in a terminal. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** Breaks at spaces, and inside a word only where the word alone is too long. Line breaks and indentation are kept. */
export function wrap(text: string, width: number): string[] {
  return text.split("\n").flatMap((paragraph) => {
    if (widthOf(paragraph) <= width) return [paragraph];
    const indent = width > 8 ? (/^ {0,4}/.exec(paragraph)?.[0] ?? "") : "";
    const wrapped = wrapAnsi(paragraph, Math.max(1, width - indent.length), { hard: true });
    return wrapped.split("\n").map((line) => indent + line);
  });
}
