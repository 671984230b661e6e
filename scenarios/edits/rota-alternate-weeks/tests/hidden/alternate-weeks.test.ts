import assert from "node:assert/strict";
import { test } from "node:test";
import { cancel, occurrences, occursOn, parseRule, type Series, splitAt } from "../src/recurrence.ts";
import { formatDay, parseDay } from "../src/time.ts";

// 3 March 2025 is a Monday.
const day = (date: string) => parseDay(`2025-${date}`);
const series = (start: string, rule: string, except: string[] = []): Series => ({ start: day(start), rule: parseRule(rule), except: except.map(day) });
const list = (of: Series, from = "01-01", to = "03-31") => occurrences(of, day(from), day(to)).map((found) => formatDay(found).slice(5)).join(" ");

test("[happy] the week of the start is the first", () => {
  assert.equal(list(series("03-05", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR")), "03-07 03-17 03-21 03-31");
});

test("[edge] a Sunday belongs to the week before it", () => {
  assert.equal(list(series("03-09", "FREQ=WEEKLY;INTERVAL=2;BYDAY=SA,SU")), "03-09 03-22 03-23");
});

test("[edge] the rhythm holds across a new year", () => {
  const rule = parseRule("FREQ=WEEKLY;INTERVAL=3;BYDAY=TU");
  assert.equal(list({ start: parseDay("2024-12-19"), rule }, "01-01", "01-31"), "01-07 01-28");
});

test("[happy] the count runs from the start", () => {
  assert.equal(list(series("03-03", "FREQ=WEEKLY;COUNT=3"), "03-09"), "03-10 03-17");
});

test("[edge] a series that is used up does not occur", () => {
  assert.equal(occursOn(series("03-03", "FREQ=DAILY;COUNT=3"), day("03-06")), false);
});

test("[happy] a cancelled day is not made up for", () => {
  assert.equal(list(cancel(series("03-03", "FREQ=DAILY;COUNT=3"), day("03-04"))), "03-03 03-05");
});

test("[edge] an exception that never occurs uses up nothing", () => {
  assert.equal(list(series("03-03", "FREQ=WEEKLY;COUNT=2", ["03-04"])), "03-03 03-10");
});

test("[edge] days of the first week before the start are not counted", () => {
  assert.equal(list(series("03-05", "FREQ=WEEKLY;BYDAY=MO,FR;COUNT=2")), "03-07 03-10");
});

test("[edge] splitting a series keeps its days", () => {
  const halves = splitAt(series("03-05", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR;COUNT=4"), day("03-21"));
  assert.deepEqual(halves.map((half) => list(half, "03-01", "05-31")), ["03-07 03-17", "03-21 03-31"]);
});

test("[edge] daily and monthly rules are as before", () => {
  assert.equal(list(series("03-01", "FREQ=DAILY;INTERVAL=4;UNTIL=20250309")), "03-01 03-05 03-09");
  assert.equal(list(series("01-15", "FREQ=MONTHLY;BYMONTHDAY=-1")), "01-31 02-28 03-31");
});
