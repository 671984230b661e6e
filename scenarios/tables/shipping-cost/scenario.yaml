tier: 1
tags: [javascript]
options:
  function: shippingCost
  bugs:
    first-band-excludes-its-end:
      breaks: A parcel of up to and including 500 grams costs 499.
      witness: [500]
    second-band-excludes-its-end:
      breaks: A parcel of more than 500 grams, up to and including 2000, costs 899.
      witness: [2000]
    counts-full-kilograms:
      breaks: A heavier parcel costs 1499, plus 150 for every started 1000 grams above 10000.
      witness: [10001]
    ships-nothing:
      breaks: A weight of 0 or less, or of more than 30000, throws a `RangeError`.
      witness: [0]
    no-upper-limit:
      breaks: A weight of 0 or less, or of more than 30000, throws a `RangeError`.
      witness: [30001]
    takes-numeric-text:
      breaks: A weight that is not a finite number throws a `TypeError`.
      witness: ["100"]
