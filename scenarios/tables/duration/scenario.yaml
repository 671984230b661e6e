tier: 2
tags: [javascript]
options:
  function: parseDuration
  bugs:
    short-day:
      breaks: The units are `d` (86400 seconds), `h` (3600), `m` (60) and `s` (1), in lower case only.
      witness: ["1d"]
    takes-capitals:
      breaks: The units are `d` (86400 seconds), `h` (3600), `m` (60) and `s` (1), in lower case only.
      witness: ["1H"]
    any-order:
      breaks: Each unit appears at most once, and larger units come before smaller ones.
      witness: ["30m1h"]
    empty-is-zero:
      breaks: Any other string, the empty one included, throws a `SyntaxError`.
      witness: [""]
    ignores-trailing-text:
      breaks: A duration is one or more parts with nothing between or around them, and a part is one or more digits followed by a unit.
      witness: ["1h30"]
