tier: 1
tags: [javascript]
options:
  function: slug
  bugs:
    keeps-accents:
      breaks: Accents are removed, by decomposing the text (Unicode NFD) and dropping the combining marks.
      witness: ["café"]
    hyphen-for-each-character:
      breaks: Then each run of characters other than `a` to `z` and `0` to `9` becomes one hyphen.
      witness: ["a  b"]
    keeps-underscores:
      breaks: Then each run of characters other than `a` to `z` and `0` to `9` becomes one hyphen.
      witness: ["a_b"]
    trailing-hyphen:
      breaks: The slug never starts or ends with a hyphen.
      witness: ["done!"]
    coerces-to-text:
      breaks: A `text` that is not a string throws a `TypeError`.
      witness: [42]
