task: Implement slugify in src/slugify.js as spec.md describes.
edit: [src/slugify.js]
tier: 1
tags: [javascript, strings]
rules:
  accents: A letter with an accent is replaced by the same letter without it.
  special-letters: The letters `ß`, `æ` and `ø`, small or capital, become `ss`, `ae` and `o`.
  ampersand: An `&` becomes the separate word `and`.
  apostrophes: Apostrophes, straight (`'`) or curly (`’`), are removed and do not split a word.
  separators: Any other run of characters that are not ASCII letters or digits becomes one hyphen.
  ends: The slug never starts or ends with a hyphen.
  length: A slug of more than 40 characters loses whole words from its end until it fits.
  long-word: If the first word alone has more than 40 characters, the slug is its first 40.
  empty: When nothing is left, the slug is `untitled`.
  type: A title that is not a string throws a `TypeError`.
