read: [src/late-fee.js]
tier: 2
tags: [javascript, contradicting-code]
options:
  function: lateFee
  contradictingCode: src/late-fee.js
  bugs:
    charges-the-grace-days:
      breaks: Each day after the third costs 25.
      witness: [4]
    higher-cap:
      breaks: The fee is never more than 1000.
      witness: [100]
    refunds-early-returns:
      breaks: A book that is at most 3 days overdue, or is returned early (a negative `days`), costs 0.
      witness: [-1]
    takes-fractions:
      breaks: A `days` that is not a whole number throws a `TypeError`.
      witness: [4.5]
