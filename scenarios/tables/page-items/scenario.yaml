tier: 1
tags: [javascript]
options:
  function: pageItems
  bugs:
    drops-a-short-page:
      breaks: The last page holds the items that are left, which may be fewer.
      witness: [[1, 2, 3], 2, 2]
    repeats-the-last-page:
      breaks: A page after the last, or any page of an empty list, is an empty array.
      witness: [[1, 2], 2, 2]
    takes-page-zero:
      breaks: A `page` that is not a whole number of 1 or more throws a `RangeError`.
      witness: [[1, 2], 0, 1]
    refuses-the-largest-size:
      breaks: A `size` that is not a whole number from 1 to 50 throws a `RangeError`.
      witness: [[1], 1, 50]
    takes-a-string:
      breaks: An `items` that is not an array throws a `TypeError`, whatever the other arguments are.
      witness: ["abc", 1, 2]
