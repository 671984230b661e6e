import assert from "node:assert/strict";
import { test } from "node:test";
import { payslip } from "../src/payroll.ts";
import { monthOf, parseRange } from "../src/time.ts";

test("an hour on May Day pays 35% more", () => {
  const cleaner = { staffNumber: "5", rate: 1400, weeklyMinutes: 1200 };
  assert.equal(payslip(cleaner, [parseRange("2025-05-01 09:00-10:00")], monthOf(2025, 5), ["2025-05-01"]).total, 1890);
});
