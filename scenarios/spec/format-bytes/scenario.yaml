task: Implement formatBytes in src/format-bytes.js as spec.md describes.
edit: [src/format-bytes.js]
tier: 1
tags: [javascript, numbers]
rules:
  small: A size below 1024 is written as a whole number with the unit `B`.
  whole: A decimal of zero is left out, with its point.
  carry: A number that rounds to 1024 is written as 1 of the next unit.
  terabytes: After GB comes TB, which is the last unit however large the number grows.
  negative: A negative size is written like the positive one, after a hyphen-minus.
  fraction: A number that is not whole, or not finite, throws a `RangeError`.
  type: A size that is not of type number throws a `TypeError`.
