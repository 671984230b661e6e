task: Implement truncate in src/truncate.js as spec.md describes.
edit: [src/truncate.js]
tier: 2
tags: [javascript, strings, unicode]
rules:
  exact-fit: A text of exactly `max` characters is not cut.
  graphemes: A character is what a reader sees as one (a grapheme cluster), so an emoji or a letter with a combining accent counts once and is never split.
  line-breaks: Before anything is counted, each run of line breaks (CR or LF) becomes one space.
  loose-ends: Spaces, commas, colons, semicolons and full stops just before the added dots are removed.
  tiny-max: When `max` is 3 or less, a text that is too long is cut to `max` characters and gets no dots.
  missing-text: A text that is `null` or `undefined` gives an empty string.
  bad-max: A `max` that is not a whole number of 0 or more throws a `RangeError`.
