tier: 2
tags: [javascript]
options:
  function: compareVersions
  bugs:
    raw-difference:
      breaks: The result is exactly -1 when `a` is lower than `b`, 1 when it is higher, and 0 when they are equal.
      witness: ["1.5", "1.2"]
    compares-as-text:
      breaks: Parts are compared as numbers, so leading zeros do not count.
      witness: ["1.10", "1.9"]
    three-parts-only:
      breaks: The first part from the left that differs decides, however many parts there are.
      witness: ["1.0.0.1", "1.0.0.2"]
    stops-at-the-shorter:
      breaks: A missing part counts as 0.
      witness: ["1.2", "1.2.1"]
    takes-empty-parts:
      breaks: A version is one or more parts separated by dots, and a part is one or more digits.
      witness: ["1..2", "1"]
