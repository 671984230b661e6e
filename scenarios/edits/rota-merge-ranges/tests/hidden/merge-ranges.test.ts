import assert from "node:assert/strict";
import { test } from "node:test";
import { coveredByFewer, gaps, merge, overlaps, type Range, totalLength } from "../src/time.ts";

const span = (start: number, end: number): Range => Object.freeze({ start, end });

test("[happy] a range inside another disappears", () => {
  assert.deepEqual(merge([span(0, 100), span(10, 20)]), [span(0, 100)]);
});

test("[happy] touching ranges become one", () => {
  assert.deepEqual(merge([span(10, 20), span(0, 10), span(20, 30)]), [span(0, 30)]);
});

test("[happy] separate ranges stay apart, earliest first", () => {
  assert.deepEqual(merge([span(100, 110), span(9, 20), span(15, 99)]), [span(9, 99), span(100, 110)]);
});

test("[edge] a long range joins those after a short one", () => {
  assert.deepEqual(merge([span(0, 100), span(10, 20), span(90, 120)]), [span(0, 120)]);
});

test("[edge] empty and backward ranges are ignored", () => {
  assert.deepEqual(merge([span(5, 5), span(10, 20), span(15, 12), span(50, 40)]), [span(10, 20)]);
});

test("[edge] nothing merges to nothing", () => {
  assert.deepEqual(merge([]), []);
});

test("[edge] other fields are not carried over", () => {
  const shift = { id: "early", start: 0, end: 10 };
  assert.deepEqual(merge([shift]), [span(0, 10)]);
});

test("[edge] the argument is left alone", () => {
  const ranges = [{ start: 5, end: 30 }, { start: 0, end: 10 }];
  merge(ranges);
  assert.deepEqual(ranges, [span(5, 30), span(0, 10)]);
});

test("[happy] totals and gaps count nested time once", () => {
  const busy = [span(10, 60), span(20, 30)];
  assert.equal(totalLength(busy), 50);
  assert.deepEqual(gaps(span(0, 100), busy), [span(0, 10), span(60, 100)]);
});

test("[happy] thin cover is reported in whole stretches", () => {
  assert.deepEqual(coveredByFewer(span(0, 100), [span(0, 50), span(0, 20)], 2), [span(20, 100)]);
});

test("[edge] touching ranges still do not overlap", () => {
  assert.equal(overlaps(span(0, 10), span(10, 20)), false);
});
