const ALONE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’][\p{L}\p{N}][\p{L}\p{M}\p{N}]*)*/gu;

export function countWords(text) {
  if (typeof text !== "string") throw new TypeError("not a string");
  const words = text.replace(ALONE, " x ").match(WORD);
  return words === null ? 0 : words.length;
}
