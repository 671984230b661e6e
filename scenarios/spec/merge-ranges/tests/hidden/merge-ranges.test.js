import assert from "node:assert";
import { test } from "node:test";
import { mergeRanges } from "../src/merge-ranges.js";

test("[happy] keeps one range", () => {
  assert.deepStrictEqual(mergeRanges([[1, 5]]), [[1, 5]]);
});
test("[happy] merges two", () => {
  assert.deepStrictEqual(mergeRanges([[1, 5], [3, 8]]), [[1, 8]]);
});
test("[happy] keeps two apart", () => {
  assert.deepStrictEqual(mergeRanges([[1, 3], [7, 9]]), [[1, 3], [7, 9]]);
});
test("[happy] merges a chain", () => {
  assert.deepStrictEqual(mergeRanges([[1, 4], [3, 7], [6, 9]]), [[1, 9]]);
});
test("[happy] merges the first two of three", () => {
  assert.deepStrictEqual(mergeRanges([[1, 4], [2, 5], [8, 9]]), [[1, 5], [8, 9]]);
});
test("[happy] merges the last two of three", () => {
  assert.deepStrictEqual(mergeRanges([[0, 1], [4, 7], [5, 9]]), [[0, 1], [4, 9]]);
});
test("[happy] merges two groups", () => {
  assert.deepStrictEqual(mergeRanges([[10, 20], [15, 25], [40, 50], [45, 55]]), [[10, 25], [40, 55]]);
});
test("[happy] absorbs a range inside another", () => {
  assert.deepStrictEqual(mergeRanges([[1, 9], [3, 4]]), [[1, 9]]);
});
test("[happy] merges equal ranges", () => {
  assert.deepStrictEqual(mergeRanges([[2, 6], [2, 6]]), [[2, 6]]);
});
test("[happy] merges ranges with one start", () => {
  assert.deepStrictEqual(mergeRanges([[2, 4], [2, 8]]), [[2, 8]]);
});
test("[happy] merges across zero", () => {
  assert.deepStrictEqual(mergeRanges([[-5, 2], [0, 6]]), [[-5, 6]]);
});
test("[happy] keeps three apart", () => {
  assert.deepStrictEqual(mergeRanges([[100, 200], [300, 400], [500, 600]]), [[100, 200], [300, 400], [500, 600]]);
});

test("[edge rule:unsorted] sorts ranges that stay apart", () => {
  assert.deepStrictEqual(mergeRanges([[7, 9], [1, 3]]), [[1, 3], [7, 9]]);
});
test("[edge rule:unsorted] sorts by number", () => {
  assert.deepStrictEqual(mergeRanges([[100, 110], [20, 30], [3, 5]]), [[3, 5], [20, 30], [100, 110]]);
});
test("[edge rule:unsorted] merges through a late bridge", () => {
  assert.deepStrictEqual(mergeRanges([[1, 3], [7, 9], [2, 8]]), [[1, 9]]);
});

test("[edge rule:shared-end] merges at the shared number", () => {
  assert.deepStrictEqual(mergeRanges([[1, 4], [4, 6]]), [[1, 6]]);
});
test("[edge rule:shared-end] absorbs a single number", () => {
  assert.deepStrictEqual(mergeRanges([[1, 4], [4, 4]]), [[1, 4]]);
});

test("[edge rule:adjacent] merges neighbours", () => {
  assert.deepStrictEqual(mergeRanges([[1, 2], [3, 4]]), [[1, 4]]);
});
test("[edge rule:adjacent] merges single numbers up to a gap", () => {
  assert.deepStrictEqual(mergeRanges([[1, 1], [2, 2], [4, 4]]), [[1, 2], [4, 4]]);
});

test("[edge rule:reversed] turns one pair round", () => {
  assert.deepStrictEqual(mergeRanges([[9, 2]]), [[2, 9]]);
});
test("[edge rule:reversed] turns a pair round before merging", () => {
  assert.deepStrictEqual(mergeRanges([[1, 4], [8, 3]]), [[1, 8]]);
});

test("[edge rule:open-end] keeps it open", () => {
  assert.deepStrictEqual(mergeRanges([[1, 2], [5, null]]), [[1, 2], [5, null]]);
});
test("[edge rule:open-end] absorbs later ranges", () => {
  assert.deepStrictEqual(mergeRanges([[5, null], [20, 30]]), [[5, null]]);
});
test("[edge rule:open-end] opens the range that it overlaps", () => {
  assert.deepStrictEqual(mergeRanges([[1, 6], [4, null]]), [[1, null]]);
});

test("[edge rule:untouched] leaves the input as it was", () => {
  const ranges = [[5, 9], [1, 6]];
  mergeRanges(ranges);
  assert.deepStrictEqual(ranges, [[5, 9], [1, 6]]);
});
test("[edge rule:untouched] returns new pairs", () => {
  const ranges = [[1, 2]];
  assert.notStrictEqual(mergeRanges(ranges)[0], ranges[0]);
});

test("[edge rule:empty] gives no ranges", () => {
  assert.deepStrictEqual(mergeRanges([]), []);
});

test("[edge rule:bad-pair] refuses a lone number in a pair", () => {
  assert.throws(() => mergeRanges([[1]]), TypeError);
});
test("[edge rule:bad-pair] refuses three numbers", () => {
  assert.throws(() => mergeRanges([[1, 2, 3]]), TypeError);
});
test("[edge rule:bad-pair] refuses a fraction", () => {
  assert.throws(() => mergeRanges([[1, 2.5]]), TypeError);
});
test("[edge rule:bad-pair] refuses strings", () => {
  assert.throws(() => mergeRanges([["1", "2"]]), TypeError);
});
test("[edge rule:bad-pair] refuses an open start", () => {
  assert.throws(() => mergeRanges([[null, 2]]), TypeError);
});
