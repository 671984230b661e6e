import assert from "node:assert/strict";
import { test } from "node:test";
import { describeRule, formatRule, occurrences, parseRule } from "../src/recurrence.ts";
import { formatDay, parseDay } from "../src/time.ts";

const monthly = (rest: string) => parseRule(`FREQ=MONTHLY;BYDAY=${rest}`);

function list(rest: string, to = "2025-04-30"): string {
  const start = parseDay("2025-01-01");
  return occurrences({ start, rule: monthly(rest) }, start, parseDay(to)).map((day) => formatDay(day).slice(5)).join(" ");
}

test("[happy] finds the first Monday, also on the 7th", () => {
  assert.equal(list("1MO"), "01-06 02-03 03-03 04-07");
});

test("[happy] finds the last Friday, also on the last day", () => {
  assert.equal(list("-1FR"), "01-31 02-28 03-28 04-25");
});

test("[edge] counts back from the end of a leap February", () => {
  const start = parseDay("2024-02-01");
  assert.deepEqual(occurrences({ start, rule: monthly("-2TH") }, start, start + 28).map(formatDay), ["2024-02-22"]);
});

test("[edge] skips months without a fifth", () => {
  assert.equal(list("5MO", "2025-06-30"), "03-31 06-30");
  assert.equal(list("-5WE"), "01-01 04-02");
});

test("[edge] a day that fits two entries occurs and counts once", () => {
  assert.equal(list("4FR,-1FR;COUNT=4"), "01-24 01-31 02-28 03-28");
});

test("[happy] mixes entries with and without positions", () => {
  assert.equal(list("+2TU,SU", "2025-01-31"), "01-05 01-12 01-14 01-19 01-26");
});

test("[edge] the other parts narrow the days down", () => {
  assert.equal(list("1MO;INTERVAL=2"), "01-06 03-03");
  assert.equal(list("-1FR;BYMONTHDAY=28;UNTIL=20250301"), "02-28");
});

test("[edge] refuses bad positions", () => {
  for (const entry of ["0MO", "6MO", "-6MO", "11MO", "+MO", "-MO", "+-1MO", "1XX", "1"]) {
    assert.throws(() => monthly(entry), { name: "RuleError" }, entry);
  }
});

test("[edge] refuses positions outside monthly rules", () => {
  for (const frequency of ["DAILY", "WEEKLY"]) {
    assert.throws(() => parseRule(`FREQ=${frequency};BYDAY=TU,1MO`), { name: "RuleError" });
  }
});

test("[happy] writes plain entries first and each entry once", () => {
  assert.equal(formatRule(monthly("+3we,SU,-1FR,TU,3WE,1MO;COUNT=2")), "FREQ=MONTHLY;BYDAY=TU,SU,3WE,-1FR,1MO;COUNT=2");
});

test("[happy] describes positions", () => {
  assert.equal(describeRule(monthly("-1SA;COUNT=3")), "Every month on the last Saturday, 3 times");
  assert.equal(describeRule(monthly("4TH,-3SU,MO")), "Every month on Monday, the 4th Thursday and the 3rd last Sunday");
});

test("[edge] rules without positions are as before", () => {
  const rule = parseRule("rrule:freq=weekly;byday=su,mo,su");
  assert.deepEqual([formatRule(rule), describeRule(rule)], ["FREQ=WEEKLY;BYDAY=MO,SU", "Every week on Monday and Sunday"]);
  assert.equal(list("FR;BYMONTHDAY=13", "2025-12-31"), "06-13");
});
