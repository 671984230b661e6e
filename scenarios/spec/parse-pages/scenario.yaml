task: Implement parsePages in src/parse-pages.js as spec.md describes.
edit: [src/parse-pages.js]
tier: 3
tags: [javascript, parsing]
rules:
  order: The result is in ascending order and holds each page once.
  spaces: Spaces around numbers, dashes and commas are ignored.
  dashes: An en dash (`–`) may stand for the hyphen.
  open-range: A range with no start begins at page 1, and one with no end runs to the last page.
  last: The word `last`, in any case, may stand for the number of the last page.
  reversed: A range whose two ends are written from high to low is read the other way round.
  beyond: Pages after the last are left out.
  empty-items: Empty items between commas are skipped, and a selection with no items means every page.
  zero: Page 0, alone or in a range, throws a `RangeError`.
  syntax: Any other item, a dash alone included, throws a `SyntaxError`.
