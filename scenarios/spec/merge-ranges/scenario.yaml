task: Implement mergeRanges in src/merge-ranges.js as spec.md describes.
edit: [src/merge-ranges.js]
tier: 2
tags: [javascript, lists]
rules:
  unsorted: The ranges may come in any order, and the result is always in ascending order of start.
  shared-end: Ranges that share only an end are merged.
  adjacent: Ranges with no whole number between them are merged too.
  reversed: A pair whose start is greater than its end is read the other way round.
  open-end: An end of `null` means that the range never ends, and it is `null` in the result too.
  untouched: The given list and its pairs are never changed, and the result shares no pair with them.
  empty: An empty list gives an empty list.
  bad-pair: Any other entry that is not an array of exactly two whole numbers throws a `TypeError`.
