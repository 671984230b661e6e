import assert from "node:assert/strict";
import { test } from "node:test";
import { createCalendar } from "../src/calendar.js";
import { deliveryDate, dispatchDate, lastOrderDate } from "../src/shipping.js";

// 2 June 2025 is a Monday.
const june = (day) => `2025-06-${String(day).padStart(2, "0")}`;
const twoDays = { service: "standard", days: 2 };
const calendar = createCalendar(["06-04", "01-01"]);

test("[happy] weekends and holidays are no business days", () => {
  const week = [2, 3, 4, 5, 6, 7, 8].map((day) => calendar.isBusinessDay(june(day)));
  assert.deepEqual(week, [true, true, false, true, true, false, false]);
});

test("[happy] counts forwards over a holiday and a weekend", () => {
  assert.equal(calendar.addBusinessDays(june(3), 3), june(9));
});

test("[happy] counts backwards", () => {
  assert.equal(calendar.addBusinessDays(june(9), -3), june(3));
});

test("[edge] starts from a day of rest", () => {
  assert.deepEqual([1, 0, -1].map((count) => calendar.addBusinessDays(june(7), count)), [june(9), june(7), june(6)]);
});

test("[edge] crosses the new year", () => {
  assert.equal(calendar.addBusinessDays("2025-12-31", 1), "2026-01-02");
});

test("[edge] dispatch keeps its cutoff", () => {
  const dates = [[6, 13], [6, 14], [7, 9], [8, 20]].map(([day, hour]) => dispatchDate(june(day), hour));
  assert.deepEqual(dates, [june(6), june(9), june(9), june(9)]);
});

test("[edge] the default holidays are kept", () => {
  assert.equal(deliveryDate("2025-12-23", 15, twoDays), "2025-12-30");
  assert.deepEqual(["2025-01-01", "2025-05-01", "2025-10-03"].map((date) => dispatchDate(date, 9)), ["2025-01-02", "2025-05-02", "2025-10-06"]);
});

test("[edge] a parcel wanted by Sunday must still arrive on Friday", () => {
  assert.deepEqual([6, 8, 9].map((day) => lastOrderDate(june(day), twoDays)), [june(4), june(4), june(5)]);
});

test("[edge] downloads still ignore the calendar", () => {
  const download = { service: "download", days: 0 };
  assert.deepEqual([deliveryDate(june(8), 23, download), lastOrderDate(june(8), download)], [june(8), june(8)]);
});

test("[happy] all three functions use the calendar that they are given", () => {
  assert.equal(dispatchDate(june(4), 9, calendar), june(5));
  assert.equal(deliveryDate(june(4), 9, twoDays, calendar), june(9));
  assert.equal(lastOrderDate(june(5), twoDays, calendar), june(2));
});

test("[edge] a caller's calendar may work every day", () => {
  const always = {
    isBusinessDay: () => true,
    addBusinessDays: (date, count) => june(Number(date.slice(8)) + count),
  };
  assert.equal(dispatchDate(june(7), 9, always), june(7));
  assert.equal(deliveryDate(june(6), 15, twoDays, always), june(9));
  assert.equal(lastOrderDate(june(8), twoDays, always), june(6));
});
