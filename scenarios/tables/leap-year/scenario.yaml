tier: 1
tags: [javascript]
options:
  function: isLeapYear
  bugs:
    every-even-year:
      breaks: A year that is divisible by 4 is a leap year, with one exception.
      witness: [2022]
    every-century:
      breaks: A year that is divisible by 100 is a leap year only if it is also divisible by 400.
      witness: [1900]
    no-century:
      breaks: A year that is divisible by 100 is a leap year only if it is also divisible by 400.
      witness: [2000]
    takes-year-zero:
      breaks: A year below 1 throws a `RangeError`.
      witness: [0]
    takes-fractions:
      breaks: A `year` that is not a whole number throws a `TypeError`, whatever its size.
      witness: [2024.5]
