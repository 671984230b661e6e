import assert from "node:assert/strict";
import { test } from "node:test";
import { createCalendar } from "../src/calendar.js";
import { dispatchDate } from "../src/shipping.js";

test("the French warehouse rests on 14 July", () => {
  assert.equal(dispatchDate("2025-07-14", 8, createCalendar(["07-14"])), "2025-07-15");
});
