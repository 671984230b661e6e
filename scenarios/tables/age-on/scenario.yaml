tier: 2
tags: [javascript]
options:
  function: ageOn
  bugs:
    a-day-late:
      breaks: The age goes up on the birthday itself, and not before.
      witness: ["1990-06-15", "2020-06-15"]
    ignores-the-day:
      breaks: The age goes up on the birthday itself, and not before.
      witness: ["1990-06-15", "2020-06-14"]
    refuses-the-day-of-birth:
      breaks: On the day of birth the age is 0.
      witness: ["2020-06-15", "2020-06-15"]
    leapling-ages-in-february:
      breaks: Someone born on 29 February has their birthday on 1 March in a year with no such day.
      witness: ["2000-02-29", "2001-02-28"]
    negative-age:
      breaks: A `date` before `birth` throws a `RangeError`.
      witness: ["2020-06-15", "2019-06-15"]
    takes-impossible-days:
      breaks: Both arguments are strings of exactly the form `YYYY-MM-DD` that name a real day of the Gregorian calendar, in the years 0000 to 9999.
      witness: ["2001-02-30", "2020-01-01"]
