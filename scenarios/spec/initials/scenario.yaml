task: Implement initials in src/initials.js as spec.md describes.
edit: [src/initials.js]
tier: 1
tags: [javascript, strings, unicode]
rules:
  whitespace: Words are separated by any run of whitespace, and whitespace around the name is ignored.
  brackets: Text in round brackets is ignored.
  titles: The words `Mr`, `Mrs`, `Ms`, `Dr` and `Prof` are ignored, in any case and with or without a full stop.
  suffixes: The words `Jr`, `Sr`, `II` and `III` are ignored in the same way.
  comma: In a name with a comma, the part before the first comma is moved to the end.
  one-word: A name of one word gives that word's first two letters as capitals, or its only letter.
  non-letters: Characters that are not letters, in any script, are skipped, and a word with no letters is ignored.
  accents: A letter keeps its accent, and the result is in Unicode normal form C.
  no-name: When no word is left, the result is `?`.
