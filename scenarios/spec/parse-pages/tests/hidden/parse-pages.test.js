import assert from "node:assert";
import { test } from "node:test";
import { parsePages } from "../src/parse-pages.js";

test("[happy] reads one page", () => {
  assert.deepStrictEqual(parsePages("3", 10), [3]);
});
test("[happy] reads the first page", () => {
  assert.deepStrictEqual(parsePages("1", 10), [1]);
});
test("[happy] reads the final page by number", () => {
  assert.deepStrictEqual(parsePages("10", 10), [10]);
});
test("[happy] reads two pages", () => {
  assert.deepStrictEqual(parsePages("2,5", 10), [2, 5]);
});
test("[happy] reads four pages", () => {
  assert.deepStrictEqual(parsePages("1,3,5,7", 10), [1, 3, 5, 7]);
});
test("[happy] reads a range", () => {
  assert.deepStrictEqual(parsePages("4-7", 10), [4, 5, 6, 7]);
});
test("[happy] reads a range of two", () => {
  assert.deepStrictEqual(parsePages("1-2", 10), [1, 2]);
});
test("[happy] reads the whole document", () => {
  assert.deepStrictEqual(parsePages("1-5", 5), [1, 2, 3, 4, 5]);
});
test("[happy] reads a range and then a page", () => {
  assert.deepStrictEqual(parsePages("1-3,8", 10), [1, 2, 3, 8]);
});
test("[happy] reads a page and then a range", () => {
  assert.deepStrictEqual(parsePages("1,6-8", 10), [1, 6, 7, 8]);
});
test("[happy] reads two ranges", () => {
  assert.deepStrictEqual(parsePages("1-2,9-11", 20), [1, 2, 9, 10, 11]);
});
test("[happy] reads three digits", () => {
  assert.deepStrictEqual(parsePages("99-101,250", 300), [99, 100, 101, 250]);
});

test("[edge rule:order] sorts by number", () => {
  assert.deepStrictEqual(parsePages("10,9,2", 10), [2, 9, 10]);
});
test("[edge rule:order] lists overlapping pages once", () => {
  assert.deepStrictEqual(parsePages("1-3,2-4,3", 10), [1, 2, 3, 4]);
});

test("[edge rule:spaces] ignores them everywhere", () => {
  assert.deepStrictEqual(parsePages(" 1 - 3 , 5 ", 10), [1, 2, 3, 5]);
});

test("[edge rule:dashes] reads an en dash", () => {
  assert.deepStrictEqual(parsePages("2–4", 10), [2, 3, 4]);
});

test("[edge rule:open-range] starts at the first page", () => {
  assert.deepStrictEqual(parsePages("-3", 10), [1, 2, 3]);
});
test("[edge rule:open-range] runs to the last page", () => {
  assert.deepStrictEqual(parsePages("8-", 10), [8, 9, 10]);
});

test("[edge rule:last] reads it alone", () => {
  assert.deepStrictEqual(parsePages("last", 7), [7]);
});
test("[edge rule:last] reads it in a range, in capitals", () => {
  assert.deepStrictEqual(parsePages("5-LAST", 7), [5, 6, 7]);
});

test("[edge rule:reversed] turns a range round", () => {
  assert.deepStrictEqual(parsePages("5-3", 10), [3, 4, 5]);
});

test("[edge rule:beyond] leaves out a page", () => {
  assert.deepStrictEqual(parsePages("2,11", 10), [2]);
});
test("[edge rule:beyond] ends a range at the last page", () => {
  assert.deepStrictEqual(parsePages("9-500", 10), [9, 10]);
});
test("[edge rule:beyond] leaves out an open range past the end", () => {
  assert.deepStrictEqual(parsePages("12-", 10), []);
});

test("[edge rule:empty-items] skips stray commas", () => {
  assert.deepStrictEqual(parsePages(",1,,3,", 10), [1, 3]);
});
test("[edge rule:empty-items] takes an empty selection as every page", () => {
  assert.deepStrictEqual(parsePages("", 3), [1, 2, 3]);
});

test("[edge rule:zero] refuses it alone", () => {
  assert.throws(() => parsePages("0", 10), RangeError);
});
test("[edge rule:zero] refuses it in a range", () => {
  assert.throws(() => parsePages("0-2", 10), RangeError);
});

test("[edge rule:syntax] refuses letters after a number", () => {
  assert.throws(() => parsePages("2a", 10), SyntaxError);
});
test("[edge rule:syntax] refuses three numbers in a range", () => {
  assert.throws(() => parsePages("1-2-3", 10), SyntaxError);
});
test("[edge rule:syntax] refuses a dash alone", () => {
  assert.throws(() => parsePages("-", 10), SyntaxError);
});
test("[edge rule:syntax] refuses a fraction", () => {
  assert.throws(() => parsePages("1.5", 10), SyntaxError);
});
