task: Implement paginate in src/paginate.js as spec.md describes.
edit: [src/paginate.js]
tier: 2
tags: [javascript, lists]
rules:
  past-the-end: A page after the last is taken as the last page.
  before-the-start: A page below 1 is taken as page 1.
  fractional-page: A page with a fraction is rounded down.
  page-as-text: A page given as a string of digits is taken as that number.
  unreadable-page: Any other page that is not a finite number is taken as page 1.
  empty-list: An empty list has one page, with no items.
  default-size: When `perPage` is `undefined`, it is 20.
  largest-size: A `perPage` above 100 is taken as 100.
  bad-size: Any other `perPage` that is not a whole number of 1 or more throws a `RangeError`.
