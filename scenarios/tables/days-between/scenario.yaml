tier: 2
tags: [javascript]
options:
  function: daysBetween
  bugs:
    never-negative:
      breaks: The result is negative when `to` is before `from`.
      witness: ["2024-01-02", "2024-01-01"]
    same-day-is-one:
      breaks: The same date gives 0, and the next day gives 1.
      witness: ["2024-01-01", "2024-01-01"]
    every-century-leaps:
      breaks: February has 29 days in a year divisible by 4, unless the year is divisible by 100 and not by 400.
      witness: ["1900-02-28", "1900-03-01"]
    every-month-has-31-days:
      breaks: A date is a string of exactly the form `YYYY-MM-DD` that names a real day of the Gregorian calendar, in the years 0001 to 9999.
      witness: ["2023-02-30", "2023-03-01"]
    takes-short-parts:
      breaks: A date is a string of exactly the form `YYYY-MM-DD` that names a real day of the Gregorian calendar, in the years 0001 to 9999.
      witness: ["2024-1-5", "2024-01-05"]
