read: [src/letter-grade.js]
tier: 2
tags: [javascript, contradicting-code]
options:
  function: letterGrade
  contradictingCode: src/letter-grade.js
  bugs:
    a-starts-at-93:
      breaks: A score of 90 or more is an `A`.
      witness: [90]
    fails-with-an-e:
      breaks: Any lower score is an `F`.
      witness: [10]
    rounds-down:
      breaks: The score is first rounded to a whole number, with halves going up.
      witness: [79.5]
    d-excludes-its-start:
      breaks: A score from 80 to 89 is a `B`, from 70 to 79 a `C`, and from 60 to 69 a `D`.
      witness: [60]
    no-upper-limit:
      breaks: A score below 0 or above 100, before rounding, throws a `RangeError`.
      witness: [101]
