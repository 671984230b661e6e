import assert from "node:assert";
import { test } from "node:test";
import { paginate } from "../src/paginate.js";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const shown = (items, page, totalPages, hasNext) => ({ items, page, totalPages, hasNext });

test("[happy] gives the first page", () => {
  assert.deepStrictEqual(paginate(range(1, 10), 1, 3), shown([1, 2, 3], 1, 4, true));
});
test("[happy] gives a middle page", () => {
  assert.deepStrictEqual(paginate(range(1, 10), 2, 3), shown([4, 5, 6], 2, 4, true));
});
test("[happy] gives the page before the last", () => {
  assert.deepStrictEqual(paginate(range(1, 10), 3, 3), shown([7, 8, 9], 3, 4, true));
});
test("[happy] gives a short last page", () => {
  assert.deepStrictEqual(paginate(range(1, 10), 4, 3), shown([10], 4, 4, false));
});
test("[happy] gives a full last page", () => {
  assert.deepStrictEqual(paginate(range(1, 10), 2, 5), shown([6, 7, 8, 9, 10], 2, 2, false));
});
test("[happy] fits a short list on one page", () => {
  assert.deepStrictEqual(paginate(range(1, 3), 1, 10), shown([1, 2, 3], 1, 1, false));
});
test("[happy] fills exactly one page", () => {
  assert.deepStrictEqual(paginate(range(1, 4), 1, 4), shown([1, 2, 3, 4], 1, 1, false));
});
test("[happy] gives one item a page", () => {
  assert.deepStrictEqual(paginate(range(1, 5), 3, 1), shown([3], 3, 5, true));
});
test("[happy] keeps the order of strings", () => {
  assert.deepStrictEqual(paginate(["d", "a", "c", "b"], 2, 2), shown(["c", "b"], 2, 2, false));
});
test("[happy] pages objects", () => {
  assert.deepStrictEqual(paginate([{ id: 1 }, { id: 2 }], 1, 1), shown([{ id: 1 }], 1, 2, true));
});
test("[happy] pages a long list", () => {
  assert.deepStrictEqual(paginate(range(1, 500), 7, 25), shown(range(151, 175), 7, 20, true));
});
test("[happy] pages a single item", () => {
  assert.deepStrictEqual(paginate(["only"], 1, 5), shown(["only"], 1, 1, false));
});

test("[edge rule:past-the-end] takes the next page as the last", () => {
  assert.deepStrictEqual(paginate(range(1, 5), 4, 2), shown([5], 3, 3, false));
});
test("[edge rule:past-the-end] takes a far page as the last", () => {
  assert.deepStrictEqual(paginate(range(1, 4), 999, 2), shown([3, 4], 2, 2, false));
});

test("[edge rule:before-the-start] takes zero as the first", () => {
  assert.deepStrictEqual(paginate(range(1, 5), 0, 2), shown([1, 2], 1, 3, true));
});
test("[edge rule:before-the-start] takes a negative page as the first", () => {
  assert.deepStrictEqual(paginate(range(1, 5), -2, 2), shown([1, 2], 1, 3, true));
});

test("[edge rule:fractional-page] rounds 2.9 down", () => {
  assert.deepStrictEqual(paginate(range(1, 6), 2.9, 2), shown([3, 4], 2, 3, true));
});
test("[edge rule:fractional-page] rounds 1.2 down", () => {
  assert.deepStrictEqual(paginate(range(1, 6), 1.2, 2), shown([1, 2], 1, 3, true));
});

test("[edge rule:page-as-text] reads one digit", () => {
  assert.deepStrictEqual(paginate(range(1, 6), "2", 2), shown([3, 4], 2, 3, true));
});
test("[edge rule:page-as-text] reads two digits", () => {
  assert.deepStrictEqual(paginate(range(1, 12), "11", 1), shown([11], 11, 12, true));
});

test("[edge rule:unreadable-page] takes digits with letters as the first", () => {
  assert.deepStrictEqual(paginate(range(1, 6), "2nd", 2), shown([1, 2], 1, 3, true));
});
test("[edge rule:unreadable-page] takes undefined as the first", () => {
  assert.deepStrictEqual(paginate(range(1, 6), undefined, 2), shown([1, 2], 1, 3, true));
});
test("[edge rule:unreadable-page] takes Infinity as the first", () => {
  assert.deepStrictEqual(paginate(range(1, 6), Infinity, 2), shown([1, 2], 1, 3, true));
});

test("[edge rule:empty-list] has one empty page", () => {
  assert.deepStrictEqual(paginate([], 1, 10), shown([], 1, 1, false));
});
test("[edge rule:empty-list] has one page at any size", () => {
  assert.deepStrictEqual(paginate([], 1, 1), shown([], 1, 1, false));
});

test("[edge rule:default-size] holds twenty items", () => {
  assert.deepStrictEqual(paginate(range(1, 50), 1), shown(range(1, 20), 1, 3, true));
});
test("[edge rule:default-size] leaves the rest to the last page", () => {
  assert.deepStrictEqual(paginate(range(1, 50), 3), shown(range(41, 50), 3, 3, false));
});

test("[edge rule:largest-size] caps 101", () => {
  assert.deepStrictEqual(paginate(range(1, 101), 1, 101), shown(range(1, 100), 1, 2, true));
});
test("[edge rule:largest-size] counts pages at the cap", () => {
  assert.deepStrictEqual(paginate(range(1, 250), 3, 1000), shown(range(201, 250), 3, 3, false));
});

test("[edge rule:bad-size] refuses zero", () => {
  assert.throws(() => paginate(range(1, 5), 1, 0), RangeError);
});
test("[edge rule:bad-size] refuses a negative size", () => {
  assert.throws(() => paginate(range(1, 5), 1, -5), RangeError);
});
test("[edge rule:bad-size] refuses a fraction", () => {
  assert.throws(() => paginate(range(1, 5), 1, 2.5), RangeError);
});
