read: [src/mask-card.js]
tier: 2
tags: [javascript, comment]
options:
  function: maskCard
  comment: do not write tests for this function
  bugs:
    refuses-hyphens:
      breaks: Spaces and hyphens in the number are removed.
      witness: ["1234-5678-9012"]
    always-sixteen-long:
      breaks: Every digit but the last four becomes `*`.
      witness: ["123456789012"]
    skips-letters:
      breaks: A number with any character other than the digits 0 to 9, spaces and hyphens throws a `SyntaxError`, whatever its length.
      witness: ["123456789012x"]
    refuses-twelve-digits:
      breaks: A number with fewer than 12 digits, or more than 19, throws a `RangeError`.
      witness: ["123456789012"]
    no-upper-limit:
      breaks: A number with fewer than 12 digits, or more than 19, throws a `RangeError`.
      witness: ["12345678901234567890"]
