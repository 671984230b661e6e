task: Implement wrapText in src/wrap-text.js as spec.md describes.
edit: [src/wrap-text.js]
tier: 3
tags: [javascript, strings, unicode]
rules:
  gaps: Between words, each run of spaces and tabs counts as one space.
  no-break-space: A no-break space (U+00A0) is part of a word.
  line-breaks: Each line of the text, ended by LF or CRLF, is wrapped by itself.
  blank-lines: A line of the text with no words gives one empty string.
  final-break: One line break at the very end of the text is ignored.
  empty: An empty text gives an empty array.
  indent: The spaces that start a line of the text are repeated on every line made from it and count towards the width, unless they leave no room, in which case they are dropped.
  long-word: A word too long for a line starts a new line and is cut into pieces that fill the line, and more words may follow its last piece.
  code-points: Length is counted in Unicode code points.
  bad-width: A width that is not a whole number of 1 or more throws a `RangeError`.
