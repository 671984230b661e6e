tier: 3
tags: [javascript]
options:
  function: countWords
  bugs:
    latin-only:
      breaks: A word is a run of letters and digits in any script (the Unicode categories L and N), each with any combining marks that follow it.
      witness: ["привет мир"]
    skips-numbers:
      breaks: A word is a run of letters and digits in any script (the Unicode categories L and N), each with any combining marks that follow it.
      witness: ["route 66"]
    splits-at-hyphens:
      breaks: One apostrophe (`'` or `’`) or hyphen-minus between two such runs joins them into one word.
      witness: ["well-known"]
    han-run-is-one-word:
      breaks: As an exception, each character of the Han, Hiragana or Katakana script is a word by itself, and joins with nothing.
      witness: ["你好"]
    splits-at-spaces-only:
      breaks: Every other character, such as a space, punctuation or an emoji, only separates words.
      witness: ["yes,no"]
    nothing-is-one-word:
      breaks: A text with no words gives 0.
      witness: [""]
