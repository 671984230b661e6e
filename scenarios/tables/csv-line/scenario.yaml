tier: 3
tags: [javascript]
options:
  function: parseCsvLine
  bugs:
    drops-an-empty-last-field:
      breaks: Fields are separated by commas, and a field may be empty, so a line always has one more field than it has separators.
      witness: ["a,"]
    trims-fields:
      breaks: Spaces, and all other characters with no rule here, are kept as they are.
      witness: ["a, b"]
    keeps-doubled-quotes:
      breaks: Inside a quoted field, two double quotes stand for one.
      witness: ["\"a\"\"b\""]
    drops-inner-quotes:
      breaks: In a field that does not start with a double quote, a double quote is an ordinary character.
      witness: ["5\" nail"]
    takes-an-open-quote:
      breaks: A quoted field that is never closed throws a `SyntaxError`.
      witness: ["\"a"]
    takes-text-after-a-quote:
      breaks: Anything but a comma or the end of the line after a closing quote throws a `SyntaxError`.
      witness: ["\"a\"b"]
